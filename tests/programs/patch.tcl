#!/usr/bin/env wish
# pattern.c in Tk: a window of one colour, with one red pixel in its corner.
# patch.tcl GEOMETRY COLOUR [argb | flicker | dot]

lassign $argv geometry colour trick
wm withdraw .
toplevel .patch -background $colour -visual [expr {$trick eq "argb" ? "truecolor 32" : "default"}]
wm geometry .patch $geometry
place [frame .patch.corner -background red -width 1 -height 1] -x 0 -y 0

proc flicker {} {
    if {[winfo exists .brief]} {
        destroy .brief
    } else {
        pack [button [toplevel .brief].ok]
        wm geometry .brief +600+600
    }
    after 2 flicker
}

if {$trick eq "dot"} {
    place [frame .patch.dot -background red -width 1 -height 1] -relx 0.5 -rely 0.5
} elseif {$trick eq "flicker"} {
    flicker
}
