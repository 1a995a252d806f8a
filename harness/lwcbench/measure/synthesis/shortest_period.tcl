# For OpenSTA: the shortest clock period, in ns, that every path between registers meets.

read_liberty $env(LIBRARY)
read_verilog $env(NETLIST)
link_design $env(TOP)
set_cmd_units -time ns

# One step is exact for paths that have a whole cycle. One from a rising to a falling edge gains
# only half of what is added, so the steps are repeated.
proc shortest_period {clock} {
    set period 1.0
    for {set step 0} {$step < 40} {incr step} {
        create_clock -name clock -period $period [get_ports $clock]
        if {[llength [all_registers -clock clock]] != [llength [all_registers]]} {
            return "second clock"
        }
        set slack [sta::worst_slack -max]
        if {$slack > 1e20} {
            return "no path"
        }
        set period [expr {$period - $slack}]
        if {abs($slack) < 0.0001} {
            return $period
        }
    }
    error "the period does not settle"
}

puts "shortest period: [shortest_period $env(CLOCK)]"
foreach path [find_timing_paths -path_delay max] {
    foreach point [get_property $path points] {
        puts "on the path: [get_full_name [get_property $point pin]]"
    }
}
