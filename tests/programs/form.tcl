#!/usr/bin/env wish
# The form that the toolkit tests drive; form_gtk.py and form_qt.py show the same. It prints what
# its user does. An argument gives the number of rows in the table.

wm title . Form
wm geometry . +150+120

menu .bar
menu .bar.file -tearoff 0
menu .bar.file.recent -tearoff 0
.bar add cascade -label File -menu .bar.file
.bar.file add command -label Open -command {puts "picked Open"}
.bar.file add command -label Print -state disabled
.bar.file add cascade -label Recent -menu .bar.file.recent
.bar.file.recent add command -label notes -command {puts "picked notes"}
. configure -menu .bar
menu .context -tearoff 0
.context add command -label Inspect -command {puts "picked Inspect"}

entry .name
entry .secret -show *
button .buried -text Buried
button .apply -text Apply -command {puts "applied"}
button .locked -text Locked -state disabled
checkbutton .bold -text Bold
label .pad -text Pad
bind .pad <1> {puts "single"}
bind .pad <Double-1> {puts "double"}
bind .pad <3> {tk_popup .context %X %Y}
for {set i 1} {$i <= 60} {incr i} {
    lappend sizes "size $i"
}
ttk::combobox .size -state readonly -values $sizes
.size current 0
scale .volume -orient horizontal -to 500
spinbox .count -from 0 -to 99
ttk::notebook .pages
.pages add [label .pages.first -text "first page"] -text First
.pages add [label .pages.second -text "second page"] -text Second
grid .name .secret .apply .locked -sticky ew
grid .buried -row 0 -column 2
grid .bold .pad .size .count -sticky ew
grid .volume - .pages - -sticky ew

listbox .fruit -height 6 -exportselection 0
for {set i 1} {$i <= 80} {incr i} {
    .fruit insert end "fruit $i"
}
ttk::treeview .parts -columns {part stock} -show headings -height 6
.parts heading part -text Part
.parts heading stock -text Stock
for {set i 1} {$i <= [lindex [concat $argv 200] 0]} {incr i} {
    .parts insert {} end -values [list "part $i" [expr {$i * 2}]]
}
grid .fruit .parts - - -sticky ew
focus .name
