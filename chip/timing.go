package chip

// Timing holds the parameters of the timing model. Cycles are those of the core clock, Bpc is bytes per cycle and GB
// is 10⁹ bytes. [Chip.Figures] gives the basis and source of each value.
type Timing struct {
	// IssueCycles is the scalar time to issue a copy, a vector call or a flag.
	IssueCycles float64 `key:"issue_cycles"`
	// CubeIssueCycles is the scalar time to issue a cube-side call, address arithmetic included.
	CubeIssueCycles float64 `key:"cube_issue_cycles"`
	// OperandCycles is the scalar time to work out the operands of a copy or a vector call, in a kernel that has a TPipe.
	OperandCycles float64 `key:"operand_cycles"`
	// QueueCallCycles is the scalar time of AllocTensor, EnQue, DeQue or FreeTensor.
	QueueCallCycles float64 `key:"queue_call_cycles"`
	// ScalarOpCycles is the time of a scalar load, store, conversion or operation.
	ScalarOpCycles float64 `key:"scalar_op_cycles"`
	// MatmulTileCycles is the scalar time of the Matmul library for each tile of C.
	MatmulTileCycles float64 `key:"matmul_tile_cycles"`
	// MatmulStepCycles is the scalar time of the Matmul library for each step along K.
	MatmulStepCycles float64 `key:"matmul_step_cycles"`
	// MatmulLoadCycles is the scalar time of the Matmul library for each load into L1.
	MatmulLoadCycles float64 `key:"matmul_load_cycles"`
	// MatmulConstantFactor is the share of those times that is left with a constant tiling.
	MatmulConstantFactor float64 `key:"matmul_constant_factor"`
	// FIFODepth is how many instructions a pipe queues before the scalar unit stalls.
	FIFODepth int `key:"fifo_depth"`
	// FlagCycles is the delay from a SetFlag to the start of its waiter.
	FlagCycles float64 `key:"flag_cycles"`
	// BarrierCycles is the cost of a PipeBarrier once its pipe has drained.
	BarrierCycles float64 `key:"barrier_cycles"`
	// LaunchNs is task time minus core time, for one core.
	LaunchNs float64 `key:"launch_ns"`
	// LaunchPerCoreNs is what each further core adds to the launch.
	LaunchPerCoreNs float64 `key:"launch_per_core_ns"`
	// PipePrologueNs is the start-up of a kernel that has a TPipe. From a warm L2 it shrinks as a read's latency does.
	PipePrologueNs float64 `key:"pipe_prologue_ns"`
	// TilingDataNs is the start-up of a kernel that calls GetTilingData, on one core.
	TilingDataNs float64 `key:"tiling_data_ns"`
	// TilingDataPerCoreNs is what each further core adds to that start-up, for all of them.
	TilingDataPerCoreNs float64 `key:"tiling_data_per_core_ns"`
	// CrossCoreFlagNs is the delay of a signal between cores.
	CrossCoreFlagNs float64 `key:"cross_core_flag_ns"`

	// VecStartupCycles is the fixed cost of a vector call.
	VecStartupCycles float64 `key:"vec_startup_cycles"`
	// VecSlowStartupCycles is the fixed cost of Cast, Exp, Ln, Sqrt and Div.
	VecSlowStartupCycles float64 `key:"vec_slow_startup_cycles"`
	// BlockReduceStartupCycles is the fixed cost of a reduction per block.
	BlockReduceStartupCycles float64 `key:"block_reduce_startup_cycles"`
	// WholeReduceStartupCycles is the fixed cost of a reduction per repeat.
	WholeReduceStartupCycles float64 `key:"whole_reduce_startup_cycles"`
	// VecPartialRepeatCycles is what a partial last repeat adds to a two-source call in count mode.
	VecPartialRepeatCycles float64 `key:"vec_partial_repeat_cycles"`
	// VecQueueCycles is what the first vector call after a queue call costs extra.
	VecQueueCycles float64 `key:"vec_queue_cycles"`
	// BankReadWriteCycles is the time of a repeat that reads a bank while the one before writes it.
	BankReadWriteCycles float64 `key:"bank_read_write_cycles"`
	// UBSharedFactor is the relative time of a copy into UB while a vector call's writes queue for a bank group.
	UBSharedFactor float64 `key:"ub_shared_factor"`

	// DRAMBudgetGBps is the DRAM bandwidth that all cores share.
	DRAMBudgetGBps float64 `key:"dram_budget_gbps"`
	// L2BudgetBpc is the L2 hit bandwidth that all cores share, per AI core.
	L2BudgetBpc float64 `key:"l2_budget_bpc"`
	// ReadHitNs is the latency of a read that hits L2.
	ReadHitNs float64 `key:"read_hit_ns"`
	// ReadMissNs is the latency of a read that misses L2.
	ReadMissNs float64 `key:"read_miss_ns"`
	// QueueNs is the latency that queues add to a read when reads take half of DRAM's bandwidth.
	QueueNs float64 `key:"queue_ns"`
	// L2QueueNs is the latency that queues add to a read when L2 is half loaded.
	L2QueueNs float64 `key:"l2_queue_ns"`
	// RequestsInFlight is the number of requests, each for one line or less, that a core keeps in flight.
	RequestsInFlight float64 `key:"requests_in_flight"`
	// WriteNs is the latency of a write to GM.
	WriteNs float64 `key:"write_ns"`
	// ReadUBBpc is one core's rate from L2 to UB.
	ReadUBBpc float64 `key:"read_ub_bpc"`
	// ReadL1Bpc is one core's rate from L2 to L1.
	ReadL1Bpc float64 `key:"read_l1_bpc"`
	// ReadMissBpc is one core's read rate when it misses L2.
	ReadMissBpc float64 `key:"read_miss_bpc"`
	// WriteBpc is one core's rate from UB to GM.
	WriteBpc float64 `key:"write_bpc"`
	// ND2NZBpc is the rate of a copy into L1 that converts ND to NZ.
	ND2NZBpc float64 `key:"nd2nz_bpc"`
	// CopyMinCycles is the least time for which a GM copy holds its pipe.
	CopyMinCycles float64 `key:"copy_min_cycles"`
	// BurstMinCycles is the least time of one burst of a copy.
	BurstMinCycles float64 `key:"burst_min_cycles"`
	// RaggedStoreCycles is the least time for which a stored burst that does not start and end on 32 B of GM holds its pipe.
	RaggedStoreCycles float64 `key:"ragged_store_cycles"`
	// MergeBpc is the rate at which the chip merges stores that are not whole blocks of GM, for all cores together.
	MergeBpc float64 `key:"merge_bpc"`
	// WriteBackFactor is the DRAM budget that a dirty byte takes as it leaves L2.
	WriteBackFactor float64 `key:"write_back_factor"`
	// BypassShortFactor is the relative cost of 128 B bursts that bypass L2.
	BypassShortFactor float64 `key:"bypass_short_factor"`
	// SharedLineFactor is the relative cost of DRAM lines that several cores read at once, past L2.
	SharedLineFactor float64 `key:"shared_line_factor"`
	// StrideDRAMFactor is the relative DRAM cost of bursts that crowd onto one channel.
	StrideDRAMFactor float64 `key:"stride_dram_factor"`
	// StrideLineCycles is the time of one line when a copy's bursts crowd onto one channel.
	StrideLineCycles float64 `key:"stride_line_cycles"`

	// L1ToL0ABpc is the rate from L1 to L0A.
	L1ToL0ABpc float64 `key:"l1_to_l0a_bpc"`
	// L1ToL0BBpc is the rate from L1 to L0B.
	L1ToL0BBpc float64 `key:"l1_to_l0b_bpc"`
	// L1SharedFactor is the relative time of a load from L1 while a copy from GM writes there.
	L1SharedFactor float64 `key:"l1_shared_factor"`
	// L1ToBTBpc is the rate from L1 to the bias table and the Fixpipe buffer.
	L1ToBTBpc float64 `key:"l1_to_bt_bpc"`
	// L1ToUBBpc is the rate from L1 to UB.
	L1ToUBBpc float64 `key:"l1_to_ub_bpc"`
	// UBToL1Bpc is the rate from UB to L1.
	UBToL1Bpc float64 `key:"ub_to_l1_bpc"`
	// L0CToUBBpc is the rate from L0C to UB.
	L0CToUBBpc float64 `key:"l0c_to_ub_bpc"`
	// LoadLatencyCycles is the latency of a load from L1.
	LoadLatencyCycles float64 `key:"load_latency_cycles"`
	// MmadStartupCycles is the fixed cost of an Mmad.
	MmadStartupCycles float64 `key:"mmad_startup_cycles"`
	// MmadLatencyCycles is the latency of an Mmad.
	MmadLatencyCycles float64 `key:"mmad_latency_cycles"`
	// FixpipeBpc is Fixpipe's rate to GM, in bytes of output.
	FixpipeBpc float64 `key:"fixpipe_bpc"`
	// FixpipeMinCycles is the least time of a Fixpipe.
	FixpipeMinCycles float64 `key:"fixpipe_min_cycles"`
}
