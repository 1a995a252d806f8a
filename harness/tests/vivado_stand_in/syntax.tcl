# The options of each command, as in the Vivado Tcl Command Reference (UG835, 2020.2) and
# `vivado -help`. One that ends in = takes a value. `words` is the number of other arguments.
set syntax {
    vivado {words 0 options {
        mode= init source= nojournal appjournal journal= nolog applog log= version tempDir= robot=
    }}
    set_param {words 2 options {}}
    read_verilog {words 1 options {library= sv}}
    read_vhdl {words 1 options {library= vhdl2008}}
    read_xdc {words 1 options {cells= ref= quiet_diff_pairs mode= unmanaged no_add}}
    create_clock {words 1 options {period= name= waveform= add}}
    get_ports {words 1 options {
        regexp nocase filter= of_objects= match_style= scoped_to_current_instance no_traverse
        prop_thru_buffers
    }}
    get_clocks {words 1 options {regexp nocase filter= of_objects= include_generated_clocks}}
    all_outputs {words 0 options {}}
    set_property {words 3 options {dict=}}
    set_max_delay {words 1 options {
        rise fall reset_path from= rise_from= fall_from= to= rise_to= fall_to= through=
        rise_through= fall_through= datapath_only
    }}
    read_saif {words 1 options {strip_path= no_strip out_file=}}
    power_opt_design {words 0 options {}}
    synth_design {words 0 options {
        name= part= constrset= top= include_dirs= generic= verilog_define= flatten_hierarchy=
        gated_clock_conversion= directive= rtl bufg= no_lc shreg_min_size= mode= fsm_extraction=
        rtl_skip_mlo rtl_skip_ip rtl_skip_constraints srl_style= keep_equivalent_registers
        resource_sharing= cascade_dsp= control_set_opt_threshold= incremental= max_bram= max_uram=
        max_dsp= max_bram_cascade_height= max_uram_cascade_height= retiming no_srlextract assert
        no_timing_driven sfcu debug_log
    }}
    opt_design {words 0 options {
        retarget propconst sweep bram_power_opt remap aggressive_remap resynth_area
        resynth_seq_area directive= muxf_remap hier_fanout_limit= bufg_opt shift_register_opt
        dsp_register_opt srl_remap_modes= control_set_merge merge_equivalent_drivers carry_remap
        debug_log property_opt_only
    }}
    place_design {words 0 options {
        directive= no_timing_driven timing_summary unplace post_place_opt no_psip no_bufg_opt
    }}
    phys_opt_design {words 0 options {
        fanout_opt placement_opt routing_opt slr_crossing_opt rewire insert_negative_edge_ffs
        critical_cell_opt dsp_register_opt bram_register_opt uram_register_opt bram_enable_opt
        shift_register_opt hold_fix aggressive_hold_fix retime force_replication_on_nets=
        directive= critical_pin_opt clock_opt path_groups= tns_cleanup sll_reg_hold_fix
    }}
    route_design {words 0 options {
        unroute release_memory nets= physical_nets pins= directive= tns_cleanup no_timing_driven
        preserve delay auto_delay max_delay= min_delay= timing_summary finalize ultrathreads eco
    }}
    report_utilization {words 0 options {
        file= append pblocks= evaluate_pblock exclude_child_pblocks exclude_non_assigned cells=
        return_string slr packthru name= no_primitives omit_locs hierarchical spreadsheet_file=
        spreadsheet_table= spreadsheet_depth= hierarchical_depth= hierarchical_percentages
    }}
    report_timing_summary {words 0 options {
        check_timing_verbose delay_type= no_detailed_paths setup hold max_paths= nworst=
        unique_pins path_type= no_reused_label input_pins no_pr_attribute routable_nets
        slack_lesser_than= report_unconstrained significant_digits= no_header file= append name=
        return_string warn_on_violation datasheet cells= rpx=
    }}
    report_power {words 0 options {
        no_propagation hier= hierarchical_depth= vid advisory file= name= format= xpe= l=
        return_string append rpx=
    }}
}

# Returns the options by name, with the other arguments under `words`.
proc parse {command arguments} {
    set known [list {*}[dict get $::syntax $command options] quiet verbose]
    set found {words {} -generic {}}
    while {[llength $arguments]} {
        set arguments [lassign $arguments word]
        set name [string range $word 1 end]
        if {![string match -* $word]} {
            dict lappend found words $word
        } elseif {$name in $known} {
            dict set found $word 1
        } elseif {"$name=" ni $known} {
            error "\[Common 17-170\] Unknown option '$word' of $command"
        } elseif {![llength $arguments]} {
            error "\[Common 17-157\] Missing value for option '$word' of $command"
        } else {
            set arguments [lassign $arguments value]
            dict [expr {$name eq "generic" ? "lappend" : "set"}] found $word $value
        }
    }
    if {[llength [dict get $found words]] != [dict get $::syntax $command words]} {
        error "\[Common 17-165\] Wrong number of positional options for $command"
    }
    return $found
}
