package chip

// Timing holds the parameters of the timing model. A figure's tag gives its key, unit, basis and source.
type Timing struct {
	IssueCycles     float64 // issue_cycles 2
	CubeIssueCycles float64 // cube_issue_cycles 5
	QueueCallCycles float64 // queue_call_cycles 12
	ScalarOpCycles  float64 // scalar_op_cycles 5
	FIFODepth       int     // fifo_depth 32
	FlagCycles      float64 // flag_cycles 7
	BarrierCycles   float64 // barrier_cycles 1
	LaunchNs        float64 // launch_ns 600
	LaunchPerCoreNs float64 // launch_per_core_ns 20
	PipePrologueNs  float64 // pipe_prologue_ns 1600
	CrossCoreFlagNs float64 // cross_core_flag_ns 107

	VecStartupCycles         float64 // vec_startup_cycles 23
	VecSlowStartupCycles     float64 // vec_slow_startup_cycles 31 (Cast, Exp, Ln, Sqrt, Div)
	BlockReduceStartupCycles float64 // block_reduce_startup_cycles 38
	WholeReduceStartupCycles float64 // whole_reduce_startup_cycles 46
	VecPartialRepeatCycles   float64 // vec_partial_repeat_cycles 16
	VecQueueCycles           float64 // vec_queue_cycles 12
	BankReadWriteCycles      float64 // bank_read_write_cycles 1.8

	DRAMBudgetGBps      float64 // dram_budget_gbps, per SoC
	L2BytesPerCoreCycle float64 // l2_budget_bpc 135: the chip's L2 hit budget is this x AICores x clock
	ReadHitNs           float64 // read_hit_ns 107
	ReadMissNs          float64 // read_miss_ns 230
	WriteNs             float64 // write_ns 120
	ReadUBBpc           float64 // read_ub_bpc 128
	ReadL1Bpc           float64 // read_l1_bpc 160
	ReadMissBpc         float64 // read_miss_bpc 64
	WriteBpc            float64 // write_bpc 110
	ND2NZBpc            float64 // nd2nz_bpc 80
	CopyMinCycles       float64 // copy_min_cycles 21
	BurstMinCycles      float64 // burst_min_cycles 3
	WriteBackFactor     float64 // write_back_factor 1.75
	BypassShortFactor   float64 // bypass_short_factor 1.5

	L1ToL0ABpc        float64 // l1_to_l0a_bpc, per SoC
	L1ToL0BBpc        float64 // l1_to_l0b_bpc, per SoC
	L1ToBTBpc         float64 // l1_to_bt_bpc 32
	L1ToUBBpc         float64 // l1_to_ub_bpc, per SoC
	UBToL1Bpc         float64 // ub_to_l1_bpc, per SoC
	L0CToUBBpc        float64 // l0c_to_ub_bpc, per SoC
	LoadLatencyCycles float64 // load_latency_cycles 46
	MmadStartupCycles float64 // mmad_startup_cycles 2
	MmadLatencyCycles float64 // mmad_latency_cycles 21
	FixpipeBpc        float64 // fixpipe_bpc 117
	FixpipeMinCycles  float64 // fixpipe_min_cycles 87
}
