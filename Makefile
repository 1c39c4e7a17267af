# `make RUN` expands RUN.custom into an executable RUN, as a QATS suite's build did.
XQA ?= cargo run --quiet --release --

RUN: RUN.custom
	$(XQA) make-run

RUN.custom:
	cp RUN.custom.example $@
