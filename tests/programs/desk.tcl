# A form whose dialog shows only if the environment has TIP.
wm title . Desk
wm geometry . +0+0
entry .name
.name insert 0 "old text"
entry .short -validate key -validatecommand {expr {[string length %P] < 4}}
entry .locked
.locked insert 0 fixed
.locked configure -state readonly
text .notes -width 20 -height 3
.notes insert end "one\ntwo"
label .mean -text "Mean: 1.2604 mm"
button .quit -text Quit -command {exit 3}
pack .name .short .locked .notes .mean .quit
wm protocol . WM_DELETE_WINDOW {exit 0}
bind . <Button-2> {puts "middle %X %Y"}
if {[info exists env(TIP)]} {
    toplevel .tip
    wm title .tip Tip
    wm geometry .tip +400+0
    pack [button .tip.close -text Close -command {destroy .tip}]
    tkwait visibility .tip
    grab .tip
}
