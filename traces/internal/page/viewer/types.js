// The data of a page, as the Go side writes it. This file only serves the type checker.

/**
 * @typedef {object} Run
 * @property {Report} report
 * @property {string} command
 * @property {string[]} comparisons One sentence for each of the report's.
 * @property {PipeUse[]} pipes
 * @property {Roofs | null} roofs
 * @property {Limit[]} limits
 * @property {SourceFile[]} files
 * @property {Line[]} lines Everything else refers to a line by its index here, and to none by -1.
 * @property {number[][]} stacks Each is a line and then its callers, or empty.
 * @property {number[][]} findingLines For each finding, its own line and then those of its related places.
 * @property {Record<string, number[]>} bufferLines For each memory, the line of each buffer.
 * @property {Cause[]} causes
 * @property {Advice[]} advice
 */

/** @typedef {{pipe: number, cores: string, busy_us: number, ratio: number}} PipeUse Of one kind of core, or of all. */
/** @typedef {{dramGBps: number, l2GBps: number, cubeGops: number, vectorGops: number}} Roofs */
/** @typedef {{rule: string, formula: string, bytes: number, documented: boolean}} Limit */
/** @typedef {{name: string, us: number, lines: {line: number, us: number}[]}} Cause */
/** @typedef {{text: string, line: number}} Advice */
/** @typedef {{name: string, text: string[]}} SourceFile The text is empty if the file was not at hand. */

/**
 * @typedef {object} Line
 * @property {number} file
 * @property {number} number
 * @property {string} at Such as "kernel.go:41".
 * @property {string} function
 * @property {number[]} workCycles For each pipe, summed over the cores.
 * @property {number[]} calledCycles The same for the work of the functions that it calls.
 * @property {number} waitCycles
 * @property {number} criticalUs
 */

/**
 * The command line's JSON report, as far as the page uses it.
 * @typedef {object} Report
 * @property {string} chip
 * @property {number} status
 * @property {string} [refusal]
 * @property {Call} call
 * @property {Record<string, number>} tune
 * @property {number} workspace_bytes
 * @property {boolean} completed
 * @property {boolean} calibrated
 * @property {number} blocks
 * @property {number} instructions
 * @property {number} cycles
 * @property {number} duration_us
 * @property {number} freq_mhz
 * @property {string} bound
 * @property {Record<string, Usage>} memory
 * @property {{read_bytes: number, write_bytes: number, l2_hit_bytes: number, dram_bytes: number}} traffic
 * @property {number} cube_ops
 * @property {number} vector_ops
 * @property {Finding[]} diagnostics
 * @property {string[]} skipped_checks
 * @property {string[]} notes
 */

/**
 * @typedef {object} Call
 * @property {Record<string, {dtype: string, shape: number[], values?: string, file?: string}>} inputs
 * @property {Record<string, unknown>} attrs
 * @property {string} base
 * @property {Record<string, string>} set
 * @property {string} l2
 * @property {number} seed
 * @property {boolean} [timing_only]
 * @property {boolean} [past_limits]
 * @property {boolean} [like_vendor]
 * @property {boolean} [checks_off]
 */

/** @typedef {{peak_bytes: number, capacity_bytes: number, tiling_bytes: number, buffers: Reservation[]}} Usage */
/** @typedef {{name: string, position?: string, offset_bytes: number, count: number, bytes: number}} Reservation */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} severity
 * @property {string} message
 * @property {string} [remedy]
 * @property {{message: string}[]} [related]
 * @property {string} [memory]
 * @property {string} [core]
 * @property {string} [pipe]
 * @property {string} [instruction]
 * @property {number} count
 * @property {number} cores
 */

/**
 * The timeline. Times are in ticks, and each column has one number for each slice, lane after lane.
 * @typedef {object} PackedTrace
 * @property {number} ticksPerCycle
 * @property {string} leftOut What the recorder did not keep, in words.
 * @property {string[]} cores
 * @property {{core: number, pipe: number, slices: number, critical: number[]}[]} lanes The critical path enters and
 *   leaves a lane in turn, after each of its gaps.
 * @property {PackedQueue[]} queues
 * @property {string[]} texts
 * @property {Columns} columns
 */

/**
 * @typedef {object} Columns
 * @property {number[]} gap From the end of the lane's previous slice.
 * @property {number[]} length
 * @property {number[]} latency From the end to the result.
 * @property {number[]} kind One of KIND.
 * @property {number[]} name An index into the texts, as are the operands.
 * @property {number[]} operands
 * @property {number[]} stack An index into the run's stacks.
 * @property {number[]} awaited The distance to the slice that it waited for, or 0.
 */

/**
 * @typedef {object} PackedQueue
 * @property {number} core
 * @property {string} name
 * @property {string} memory
 * @property {number[]} gaps From each change in occupancy to the next.
 * @property {number[]} levels The buffers in use after each change.
 */

/**
 * How one part of the page sends the reader to another.
 * @typedef {object} Links
 * @property {(line: number) => HTMLElement | null} toLine A button that shows a line in the source.
 * @property {(text: string, lines: number[], core?: string) => HTMLElement | null} toSlices A button that shows the
 *   lines' slices, if they have any.
 */

export {};
