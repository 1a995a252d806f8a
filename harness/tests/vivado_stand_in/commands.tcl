# What the commands do: check their arguments and their order, and keep the design's state.

array set design {text "" constraints {} state "" period ""}

proc call {command args} {
    say "Command: $command $args"
    set options [parse $command $args]
    before $command
    do_$command $options
}

proc contents {name} {
    if {![file isfile $name]} {
        error "\[Vivado 12-172\] File or Directory '$name' does not exist"
    }
    set file [open $name]
    set text [read $file]
    close $file
    return $text
}

# A step of the flow needs the design in one of these states, and leaves it in the next.
proc step {from to} {
    if {$::design(state) ni $from} {
        error "\[Common 17-69\] Command failed: the design's state is '$::design(state)'"
    }
    set ::design(state) $to
}

proc do_set_param {options} {
    if {[lindex [dict get $options words] 0] ne "general.maxThreads"} {
        error "\[Common 17-153\] The param does not exist"
    }
}

proc do_read_verilog {options} {
    foreach name [lindex [dict get $options words] 0] {
        append ::design(text) [contents $name]
    }
}

proc do_read_vhdl {options} {
    do_read_verilog $options
}

proc do_read_xdc {options} {
    lappend ::design(constraints) [contents [lindex [dict get $options words] 0]]
}

proc is_named {before name} {
    regexp "$before\\m$name\\M" $::design(text)
}

proc do_get_ports {options} {
    set name [lindex [dict get $options words] 0]
    if {$name eq "*" || [is_named "" $name]} {
        return $name
    }
    say "WARNING: \[Vivado 12-584\] No ports matched '$name'."
}

proc do_get_clocks {options} { lindex [dict get $options words] 0 }
proc do_all_outputs {options} { return outputs }

proc do_set_property {options} {
    lassign [dict get $options words] name value
    if {$name ne "HD.CLK_SRC" || ![regexp {^BUFG\w+_X\d+Y\d+$} $value]} {
        error "\[Common 17-69\] Command failed: invalid value '$value' for $name"
    }
}

proc do_set_max_delay {options} {
    if {[dict exists $options -datapath_only] && ![dict exists $options -from]} {
        error "\[Constraints 18-540\] set_max_delay -datapath_only requires -from"
    }
}

proc do_read_saif {options} {
    set text [contents [lindex [dict get $options words] 0]]
    regsub -all {\\.} $text {} plain
    if {[regexp -all {\(} $plain] != [regexp -all {\)} $plain] || ![regexp {\(DURATION \d+\)} $text]} {
        error "\[Power 33-52\] Could not read input saif file"
    }
    say "INFO: \[Power 33-26\] Design nets matched = [regexp -all {\(TC } $text]"
}

proc do_create_clock {options} {
    if {[lindex [dict get $options words] 0] eq ""} {
        say "CRITICAL WARNING: \[Vivado 12-4739\] create_clock:No valid object(s) found"
    } else {
        set ::design(period) [dict get $options -period]
    }
}

proc do_synth_design {options} {
    set options [dict merge {-mode default -max_bram -1 -max_dsp -1} $options]
    if {[dict get $options -mode] ni {default out_of_context}} {
        error "\[Common 17-161\] Invalid option value for -mode"
    }
    foreach key {top part max_bram max_dsp} {
        set ::design($key) [dict get $options -$key]
    }
    if {![regexp {^xc7a\d+t[a-z]+\d+-\d$} $::design(part)]} {
        error "\[Device 21-436\] No parts matched '$::design(part)'"
    }
    if {![is_named {(module|entity)\s+} $::design(top)]} {
        error "\[Synth 8-439\] module '$::design(top)' not found"
    }
    foreach generic [dict get $options -generic] {
        if {![regexp {^(\w+)=(-?\d+|\d+'[bd]\d+|".*")$} $generic -> name] || ![is_named "" $name]} {
            error "\[Synth 8-3301\] Unused top level parameter/generic $generic"
        }
    }
    step {{}} Synthesized
    # Constraints wait for the netlist.
    foreach text $::design(constraints) {
        user eval $text
    }
}

set placed {"Fully Placed" "Physopt postPlace"}

# After placing, these leave the design placed, or routed.
proc do_opt_design {options} {
    if {$::design(state) ni $::placed} { step {Synthesized Optimized} Optimized }
}
proc do_power_opt_design {options} { do_opt_design $options }
proc do_place_design {options} { step {Synthesized Optimized} "Fully Placed" }
proc do_phys_opt_design {options} {
    if {$::design(state) ne "Routed"} { step $::placed "Physopt postPlace" }
}
proc do_route_design {options} { step $::placed Routed }

proc write_report {options body} {
    if {$::design(state) eq ""} {
        error "\[Common 17-53\] User Exception: No open design"
    }
    set file [open [dict get $options -file] w]
    puts $file [header]$body
    close $file
}

proc do_report_utilization {options} { write_report $options [utilization_report] }
proc do_report_timing_summary {options} { write_report $options [timing_report] }
proc do_report_power {options} { write_report $options [power_report] }
