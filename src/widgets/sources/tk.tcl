# The body of a function of `from` and `to`, the numbers of the rows to describe besides those in
# view. It lists the showing widgets as records.rs reads them. It defines nothing in the
# program, and raises no error, since even a caught one changes `errorInfo`.

set roles {
    Toplevel window Menu menu Button button TButton button Menubutton button TMenubutton button
    Checkbutton checkbox TCheckbutton checkbox Radiobutton radio TRadiobutton radio
    Label label TLabel label Message label Entry entry TEntry entry Text text
    TCombobox combobox Spinbox spinbox TSpinbox spinbox Scale slider TScale slider
    Scrollbar scrollbar TScrollbar scrollbar TProgressbar progress Listbox list Treeview table
    TNotebook tablist TSeparator separator Canvas scrollpane
}

# One record of a part that is no widget. `box` counts from the corner of its widget.
set part {{level role label box checked enabled {position 0}} {
    upvar 1 out out depth depth x x y y
    lassign $box left top width height
    lappend out [list [expr {$depth + $level}] [expr {$x + $left}] [expr {$y + $top}] \
        $width $height $checked $enabled 0 0 $position] {} $role {} {} $label {} {}
}}

# Whether a variable of the program has this value.
set holds {{name value} {
    upvar #0 $name variable
    expr {[info exists variable] && ![array exists variable] && $variable eq $value}
}}

set out {}
set focus [focus]
set pending [list . 0 .]
while {[llength $pending]} {
    set pending [lassign $pending w depth top]
    set class [winfo class $w]
    set isBar [expr {$class eq "Menu" && [$w cget -type] eq "menubar"}]
    set isTop [expr {[winfo toplevel $w] eq $w && !$isBar}]
    if {$isTop} {
        set top $w
    }
    set isShowing [winfo viewable $w]
    set later {}
    foreach child [winfo children $w] {
        lappend later $child [expr {$depth + 1}] $top
    }
    set pending [concat $later $pending]
    if {!$isShowing} {
        continue
    }

    set role [expr {[dict exists $roles $class] ? [dict get $roles $class] : "panel"}]
    set role [expr {$isTop && $class ne "Menu" ? "window" : $isBar ? "menubar" : $role}]
    set x [expr {[winfo rootx $w] - [winfo rootx $top]}]
    set y [expr {[winfo rooty $w] - [winfo rooty $top]}]
    set width [winfo width $w]
    set height [winfo height $w]
    set isThemed [string match {T[A-Z]*} $class]
    set enabled 1
    set checked -1
    set label {}
    set value {}
    if {$role eq "window"} {
        set label [wm title $w]
    } elseif {![llength [info commands $w]]} {
        set role panel
        set class {}
    } elseif {$isThemed || $class eq "Treeview"} {
        set enabled [expr {$role eq "panel" || [$w instate !disabled]}]
    } elseif {$role in {button checkbox radio entry spinbox slider list}} {
        set enabled [expr {[$w cget -state] ne "disabled"}]
    }
    if {$role in {button checkbox radio label} || $class in {Labelframe TLabelframe}} {
        set label [$w cget -text]
    }
    switch -- $role {
        checkbox - radio {
            set checked [expr {$isThemed ? [$w instate selected] : [apply $holds \
                [$w cget -variable] [$w cget [expr {$role eq "radio" ? "-value" : "-onvalue"}]]]}]
        }
        entry {
            set value [$w get]
            if {[$w cget -show] ne ""} {
                set value [string repeat * [string length $value]]
            }
            set value =$value
        }
        combobox - spinbox - slider {set value =[$w get]}
        scrollbar {set value =[lindex [$w get] 0]}
        progress {set value =[$w cget -value]}
        text {set value =[$w get 1.0 end-1c]}
    }
    if {$class eq "Scale"} {
        set label [$w cget -label]
    } elseif {$class eq "Menubutton" && [$w cget -indicatoron]} {
        lassign [list combobox {} =$label] role label value
    }
    # Menus that hang from a menu bar are clones, with names like `#menu#file`.
    set name [lindex [split $w .#] end]
    set window [expr {$isTop ? [winfo id $w] + 0 : 0}]
    lappend out [list $depth $x $y $width $height $checked $enabled [expr {$w eq $focus}] $window 0] \
        $w $role $class $name $label {} [string map {\x1f \ufffd} $value]

    if {$role in {menu menubar} && [string is integer [set last [$w index end]]]} {
        for {set i 0} {$i <= $last} {incr i} {
            set type [$w type $i]
            if {$type in {separator tearoff}} {
                continue
            }
            set left [$w xposition $i]
            set above [$w yposition $i]
            set right $width
            set below $height
            if {$i < $last} {
                set nextLeft [$w xposition [expr {$i + 1}]]
                set nextAbove [$w yposition [expr {$i + 1}]]
                set right [expr {$isBar && $nextLeft > $left ? $nextLeft : $right}]
                set below [expr {$nextAbove > $above ? $nextAbove : $below}]
            }
            if {$isBar} {
                # Nothing tells how wide an entry is, so the end is found by asking what is there.
                set right [expr {$left + 1}]
                foreach step {256 128 64 32 16 8 4 2 1} {
                    if {[$w index @[expr {$right + $step - 1}],[expr {$above + 1}]] eq $i} {
                        incr right $step
                    }
                }
            }
            set mark -1
            if {$type in {checkbutton radiobutton}} {
                set on [$w entrycget $i [expr {$type eq "checkbutton" ? "-onvalue" : "-value"}]]
                set mark [apply $holds [$w entrycget $i -variable] $on]
            }
            apply $part 1 menuitem [$w entrycget $i -label] \
                [list $left $above [expr {$right - $left}] [expr {$below - $above}]] \
                $mark [expr {[$w entrycget $i -state] ne "disabled"}]
        }
    } elseif {$class eq "Listbox" && [$w size]} {
        set first [$w nearest 0]
        set last [$w nearest $height]
        set border [winfo pixels $w [$w cget -selectborderwidth]]
        set pitch [expr {[font metrics [$w cget -font] -linespace] + 1 + 2 * $border}]
        set above [lindex [$w bbox $first] 1]
        set end [expr {min(max($last + 1, $to), [$w size])}]
        for {set i 0} {$i < $end && $above ne ""} {incr i} {
            if {($i + 1 >= $from && $i < $to) || ($i >= $first && $i <= $last)} {
                apply $part 1 item [$w get $i] \
                    [list 0 [expr {$above + ($i - $first) * $pitch}] $width $pitch] \
                    [$w selection includes $i] $enabled [expr {$i + 1}]
            }
        }
    } elseif {$class eq "TNotebook"} {
        # The tabs are found by asking what is at each point along the edge.
        set spans {}
        foreach line [list 12 [expr {$height - 12}]] {
            for {set at 0} {$at < $width} {incr at 4} {
                if {[set i [$w identify tab $at $line]] ne ""} {
                    dict lappend spans [list $i $line] $at
                }
            }
        }
        dict for {key span} $spans {
            lassign $key i line
            set left [lindex $span 0]
            apply $part 1 tab [$w tab $i -text] \
                [list $left [expr {$line - 8}] [expr {[lindex $span end] - $left + 1}] 16] \
                [expr {[lindex [$w tabs] $i] eq [$w select]}] [expr {[$w tab $i -state] ne "disabled"}]
        }
    } elseif {$class eq "Treeview"} {
        # The open rows, in order. Without the tree's column a user can open none.
        set rows [$w children {}]
        set stack {}
        if {"tree" in [$w cget -show]} {
            lassign [list [list $rows 0] {}] stack rows
        }
        while {[llength $stack]} {
            set stack [lassign $stack family i]
            for {} {$i < [llength $family]} {} {
                lappend rows [set row [lindex $family $i]]
                incr i
                if {[llength [set inner [$w children $row]]] && [$w item $row -open]} {
                    set stack [list $inner 0 $family $i {*}$stack]
                    break
                }
            }
        }
        set columns [$w cget -displaycolumns]
        if {$columns eq "#all"} {
            set columns [$w cget -columns]
        }
        if {"tree" in [$w cget -show]} {
            set columns [linsert $columns 0 #0]
        }
        # Only a row in view has a box; the others follow from the first of those.
        set first [expr {round([lindex [$w yview] 0] * [llength $rows])}]
        set anchor [lindex $rows $first]
        if {[llength $rows] && [llength [set box [$w bbox $anchor]]]} {
            lassign $box - above - pitch
            set boxes [lmap column $columns {$w bbox $anchor $column}]
            foreach column $columns box $boxes {
                if {"headings" in [$w cget -show]} {
                    apply $part 1 header [$w heading $column -text] \
                        [lreplace $box 1 3 0 [lindex $box 2] $above] -1 $enabled
                }
            }
            set last [expr {$first + ($height - $above) / $pitch - 1}]
            set selection [$w selection]
            set i -1
            foreach row [lrange $rows 0 [expr {min(max($last, $to), [llength $rows])}]] {
                incr i
                if {($i + 1 >= $from && $i < $to) || ($i >= $first && $i <= $last)} {
                    apply $part 1 row {} {0 0 0 0} [expr {$row in $selection}] $enabled [expr {$i + 1}]
                    foreach column $columns box $boxes {
                        if {$column eq "#0"} {
                            set text [$w item $row -text]
                        } else {
                            set text [$w set $row $column]
                        }
                        apply $part 2 cell $text \
                            [lreplace $box 1 1 [expr {$above + ($i - $first) * $pitch}]] -1 $enabled
                    }
                }
            }
        }
    }
}
join $out \x1f
