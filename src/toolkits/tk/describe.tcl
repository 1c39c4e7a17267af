# Lists the showing widgets as record.rs defines them. It is evaluated in a namespace of its own,
# which is deleted afterwards, and raises no error, since even a caught one changes `errorInfo`.

variable out {}
variable roles {
    Toplevel window Menu menu Button button TButton button Menubutton button TMenubutton button
    Checkbutton checkbox TCheckbutton checkbox Radiobutton radio TRadiobutton radio
    Label label TLabel label Message label Entry entry TEntry entry Text text
    TCombobox combobox Spinbox spinbox TSpinbox spinbox Scale slider TScale slider
    Scrollbar scrollbar TScrollbar scrollbar TProgressbar progress Listbox list Treeview table
    TNotebook tablist TSeparator separator Canvas scrollpane
}

# `first` and `last` number the rows to describe besides those in view.
proc describe {first last} {
    variable out
    variable extra [list [expr {$first - 1}] [expr {$last - 1}]]
    visit . 0 .
    return [join $out \x1f]
}

proc add {numbers args} {
    variable out
    lappend out $numbers {*}[lmap field $args {string map {\x1f \ufffd} $field}]
}

proc visit {w depth top} {
    set class [winfo class $w]
    # A widget whose command has been taken away cannot be asked anything.
    if {$w ne "." && [namespace which $w] eq ""} {
        set class {}
    }
    set isBar [expr {$class eq "Menu" && [$w cget -type] eq "menubar"}]
    if {[winfo toplevel $w] eq $w && !$isBar} {
        set top $w
    }
    if {[winfo viewable $w]} {
        variable roles
        set role [expr {[dict exists $roles $class] ? [dict get $roles $class] : "panel"}]
        if {$isBar} {
            set role menubar
        } elseif {$w eq $top && $role ne "menu"} {
            set role window
        }
        widget $w $class $role $depth $top
    }
    foreach child [winfo children $w] {
        visit $child [expr {$depth + 1}] $top
    }
}

proc widget {w class role depth top} {
    set x [expr {[winfo rootx $w] - [winfo rootx $top]}]
    set y [expr {[winfo rooty $w] - [winfo rooty $top]}]
    lassign {1 -1} enabled checked label value
    set isThemed [expr {$class eq "Treeview" || [string match {T[A-Z]*} $class]}]
    if {$isThemed && $role ni {panel window}} {
        set enabled [$w instate !disabled]
    } elseif {$role in {button checkbox radio entry spinbox slider list}} {
        set enabled [expr {[$w cget -state] ne "disabled"}]
    }
    if {$role in {button checkbox radio label} || $class in {Labelframe TLabelframe}} {
        set label [$w cget -text]
    }
    switch -- $role {
        window {set label [wm title $w]}
        checkbox -
        radio {
            set on [$w cget [expr {$role eq "radio" ? "-value" : "-onvalue"}]]
            set checked [holds [$w cget -variable] $on]
        }
        entry {
            set value =[$w get]
            if {[$w cget -show] ne ""} {
                set value =[string repeat * [string length [$w get]]]
            }
        }
        combobox -
        spinbox -
        slider {set value =[$w get]}
        scrollbar {set value =[lindex [$w get] 0]}
        progress {set value =[$w cget -value]}
        text {set value =[$w get 1.0 end-1c]}
    }
    if {$class eq "Scale"} {
        set label [$w cget -label]
    } elseif {$class eq "Menubutton" && [$w cget -indicatoron]} {
        lassign [list combobox {} =$label] role label value
    }
    # The menus of a menu bar are clones, with names like `#bar#file`.
    set name [lindex [split $w .#] end]
    set window [expr {$w eq $top ? [winfo id $w] + 0 : 0}]
    add [list $depth $x $y [winfo width $w] [winfo height $w] $checked $enabled \
        [expr {$w eq [focus]}] $window 0 -1 0 0] $w $role $class $name $label {} $value
    variable owner [list $depth $x $y $enabled]
    switch -- $class {
        Canvas {figures $w}
        Menu {entries $w}
        Listbox {items $w}
        TNotebook {tabs $w}
        Treeview {rows $w}
    }
}

# Whether a variable of the program has this value.
proc holds {name value} {
    upvar #0 $name it
    return [expr {[info exists it] && ![array exists it] && $it eq $value}]
}

# Something that the last widget draws, in a box that counts from its corner. `fold` is whether a
# row is open, and where its expander is.
proc part {role label box checked {position 0} {isEnabled 1} {fold {-1 0}}} {
    variable owner
    lassign $owner depth x y enabled
    lassign $box left top width height
    incr depth [expr {$role eq "cell" ? 2 : 1}]
    add [list $depth [incr x $left] [incr y $top] $width $height $checked \
        [expr {$enabled && $isEnabled}] 0 0 $position {*}$fold 0] {} $role {} {} $label {} {}
}

# The indices, from 0, of the rows in view and of the further ones.
proc wanted {first last count} {
    variable extra
    set indices {}
    foreach {from to} [list $first $last {*}$extra] {
        for {set i $from} {$i <= $to && $i < $count} {incr i} {
            lappend indices $i
        }
    }
    return [lsort -integer -unique $indices]
}

proc entries {w} {
    set last [$w index end]
    for {set i 0} {[string is integer -strict $last] && $i <= $last} {incr i} {
        set type [$w type $i]
        if {$type in {separator tearoff}} {
            continue
        }
        lassign [list [$w xposition $i] [$w yposition $i]] left top
        set bottom [$w yposition [expr {min($i + 1, $last)}]]
        if {$bottom <= $top} {
            set bottom [winfo height $w]
        }
        # Nothing tells how wide an entry is, so its end is found by asking what is there.
        set width 1
        foreach step {1024 512 256 128 64 32 16 8 4 2 1} {
            if {[$w index @[expr {$left + $width + $step - 1}],[expr {$top + 1}]] eq $i} {
                incr width $step
            }
        }
        set checked -1
        if {$type in {checkbutton radiobutton}} {
            set on [$w entrycget $i [expr {$type eq "checkbutton" ? "-onvalue" : "-value"}]]
            set checked [holds [$w entrycget $i -variable] $on]
        }
        part menuitem [$w entrycget $i -label] [list $left $top $width [expr {$bottom - $top}]] \
            $checked 0 [expr {[$w entrycget $i -state] ne "disabled"}]
    }
}

proc items {w} {
    set first [$w nearest 0]
    set top [lindex [$w bbox $first] 1]
    if {$top eq ""} {
        return
    }
    set border [winfo pixels $w [$w cget -selectborderwidth]]
    set pitch [expr {[font metrics [$w cget -font] -displayof $w -linespace] + 1 + 2 * $border}]
    foreach i [wanted $first [$w nearest [winfo height $w]] [$w size]] {
        set box [list 0 [expr {$top + ($i - $first) * $pitch}] [winfo width $w] $pitch]
        part item [$w get $i] $box [$w selection includes $i] [expr {$i + 1}]
    }
}

# Tabs are found by asking what is at each point along the top and the bottom edge.
proc tabs {w} {
    set spans {}
    foreach y [list 12 [expr {[winfo height $w] - 12}]] {
        for {set x 0} {$x < [winfo width $w]} {incr x 4} {
            if {[set i [$w identify tab $x $y]] ne ""} {
                dict lappend spans [list $i $y] $x
            }
        }
    }
    foreach {key span} $spans {
        lassign $key i y
        set left [lindex $span 0]
        part tab [$w tab $i -text] \
            [list $left [expr {$y - 8}] [expr {[lindex $span end] - $left + 1}] 16] \
            [expr {[lindex [$w tabs] $i] eq [$w select]}] 0 \
            [expr {[$w tab $i -state] ne "disabled"}]
    }
}

# The texts and the tagged items of a canvas. Of a crowded one, only the topmost in view.
proc figures {w} {
    variable owner
    lassign $owner depth x y enabled
    set most 2000
    set left [expr {int([$w canvasx 0])}]
    set top [expr {int([$w canvasy 0])}]
    set items [$w find all]
    if {[llength $items] > $most} {
        set corner [list [$w canvasx [winfo width $w]] [$w canvasy [winfo height $w]]]
        set items [lrange [$w find overlapping $left $top {*}$corner] end-$most end]
    }
    foreach item $items {
        set type [$w type $item]
        set name [lsearch -exact -not -inline [$w gettags $item] current]
        # A hidden item has no box.
        set box [$w bbox $item]
        if {$type eq "window" || $box eq "" || ($type ne "text" && $name eq "")} {
            continue
        }
        lassign $box x1 y1 x2 y2
        lassign {image} role label
        if {$type eq "text"} {
            lassign [list label [$w itemcget $item -text]] role label
        }
        add [list [expr {$depth + 1}] [expr {$x + $x1 - $left}] [expr {$y + $y1 - $top}] \
            [expr {$x2 - $x1}] [expr {$y2 - $y1}] -1 $enabled 0 0 0 -1 0 0] \
            {} $role $type $name $label {} {}
    }
}

# The column of pixels in which a click opens a row that is in view, or else 0.
proc expander {w row} {
    variable owner
    lassign [$w bbox $row #0] left top width height
    for {set x 0} {$left ne "" && $x < $width} {incr x 3} {
        set element [$w identify element [expr {$left + $x}] [expr {$top + $height / 2}]]
        if {[string match *indicator $element]} {
            return [expr {[lindex $owner 1] + $left + $x + 3}]
        }
    }
    return 0
}

proc openRows {w parent} {
    set all {}
    foreach row [$w children $parent] {
        lappend all $row
        if {[$w item $row -open]} {
            lappend all {*}[openRows $w $row]
        }
    }
    return $all
}

proc rows {w} {
    set columns [$w cget -displaycolumns]
    if {$columns eq "#all"} {
        set columns [$w cget -columns]
    }
    # Without the tree's column a user can open no row.
    if {"tree" in [$w cget -show]} {
        set columns [linsert $columns 0 #0]
        set all [openRows $w {}]
    } else {
        set all [$w children {}]
    }
    # Only a row in view has a box; the others follow from the first of those.
    set first [expr {round([lindex [$w yview] 0] * [llength $all])}]
    if {![llength $all] || ![llength [set box [$w bbox [lindex $all $first]]]]} {
        return
    }
    lassign $box - top - pitch
    set boxes [lmap column $columns {$w bbox [lindex $all $first] $column}]
    if {"headings" in [$w cget -show]} {
        foreach column $columns box $boxes {
            part header [$w heading $column -text] [lreplace $box 1 3 0 [lindex $box 2] $top] -1
        }
    }
    set selection [$w selection]
    set last [expr {$first + ([winfo height $w] - $top) / $pitch - 1}]
    foreach i [wanted $first $last [llength $all]] {
        set row [lindex $all $i]
        set fold {-1 0}
        if {[lindex $columns 0] eq "#0" && [llength [$w children $row]]} {
            set fold [list [expr {!![$w item $row -open]}] [expander $w $row]]
        }
        part row {} {0 0 0 0} [expr {$row in $selection}] [expr {$i + 1}] 1 $fold
        foreach column $columns box $boxes {
            if {$column eq "#0"} {
                set text [$w item $row -text]
            } else {
                set text [$w set $row $column]
            }
            part cell $text [lreplace $box 1 1 [expr {$top + ($i - $first) * $pitch}]] -1
        }
    }
}
