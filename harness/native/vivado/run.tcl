# Synthesizes, places and routes a core out of context, and reports its area, timing and power:
#
#     vivado -mode batch -source run.tcl
#
# The current folder needs a settings.tcl such as this one, and gets the reports.
#
#     set sources {round.v core.sv types.vhd}
#     set top LWC
#     set generics {ROUNDS=2}
#     set clock_port clk
#     set period_ns 4.000
#     set part xc7a12tcsg325-3
#     set max_bram 0    ;# -1 allows any number
#     set max_dsp 0
#
# It may also change the defaults below. If there is a file activity.saif, power is worked out from it.
#
# Missed timing is not an error: read the verdict in timing.rpt.

# First, so that a run that fails leaves no earlier reports behind.
file delete -force utilization.rpt timing.rpt power.rpt

set vhdl_2008 1
set clock_source BUFGCTRL_X0Y0
set time_ports 1
set synthesis {}
set steps {opt_design place_design phys_opt_design route_design}

source settings.tcl
set_param general.maxThreads 1

foreach source $sources {
    switch -glob -nocase -- $source {
        *.vhd - *.vhdl { read_vhdl {*}[lrepeat $vhdl_2008 -vhdl2008] [list $source] }
        *.sv { read_verilog -sv [list $source] }
        default { read_verilog [list $source] }
    }
}

# In a file, so that synthesis knows the period too.
set constraints [open clock.xdc w]
puts $constraints "create_clock -period $period_ns -name clk \[get_ports [list $clock_port]\]"
# Out of context, there is no delay or skew of the clock until it is given a buffer.
if {$clock_source ne ""} {
    puts $constraints "set_property HD.CLK_SRC $clock_source \[get_ports [list $clock_port]\]"
}
if {$time_ports} {
    set inputs "\[get_ports -filter [list "DIRECTION == IN && NAME != $clock_port"] *\]"
    puts $constraints "set_max_delay -datapath_only -from $inputs $period_ns"
    puts $constraints "set_max_delay -datapath_only -from \[get_clocks clk\] -to \[all_outputs\] $period_ns"
}
close $constraints
read_xdc clock.xdc

set options [list -top $top -part $part -mode out_of_context -max_bram $max_bram -max_dsp $max_dsp]
foreach generic $generics {
    lappend options -generic $generic
}
synth_design {*}$options {*}$synthesis
foreach step $steps {
    {*}$step
}

report_utilization -file utilization.rpt
report_timing_summary -file timing.rpt
if {[file exists activity.saif]} {
    read_saif activity.saif
}
report_power -file power.rpt
