#!/usr/bin/env wish
# A tree, and a canvas that is larger than its window. With an argument, rows refuse to open.

ttk::treeview .tree -show tree -height 5
.tree insert [.tree insert [.tree insert {} end -text fruit] end -text citrus] end -text lime
.tree insert {} end -text salt
if {$argc} {
    bind .tree <<TreeviewOpen>> {after idle {.tree item [lindex [.tree children {}] 0] -open 0}}
}

canvas .board -width 200 -height 120 -scrollregion {0 0 200 900} -yscrollcommand {.bar set}
scrollbar .bar -command {.board yview}
foreach {text y} {R12 20 R13 45 R123 70} {
    .board bind [.board create text 60 $y -text $text] <1> [list puts $text]
}
.board create rectangle 40 800 90 830 -fill red -tags valve
.board bind valve <1> {puts valve}
grid .tree - -sticky ew
grid .board .bar -sticky ns
