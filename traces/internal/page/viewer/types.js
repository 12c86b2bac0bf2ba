// The data of a page, as the Go side writes it. This file only serves the type checker.

/**
 * @typedef {object} Run
 * @property {string} command
 * @property {Finding[]} findings Those of all launches, and of the host code.
 * @property {Launch[]} launches Those that the page has in detail. The trace has the spans of all.
 * @property {number} shown The index of the launch that the page opens on.
 * @property {SourceFile[]} files
 * @property {Line[]} lines Everything else refers to a line by its index here, and to none by -1.
 * @property {number[][]} stacks Each is a line and then its callers, or empty.
 */

/** @typedef {{share: number, time: string, percent: string}} Gauge A part of some time, with its figures in words. */

/** @typedef {Gauge & LaunchDetails} Launch The gauge is its part of all launches. */

/**
 * @typedef {object} LaunchDetails
 * @property {number} index Among all launches.
 * @property {Report} report
 * @property {boolean} failed
 * @property {string} remark What bounds it, or how it ended.
 * @property {string[]} notes
 * @property {{label: string, value: string, detail: string}[]} tiles
 * @property {PipeUse[]} pipes
 * @property {Cause[]} causes
 * @property {Advice[]} advice
 * @property {Roofs | null} roofs
 * @property {Limit[]} limits
 * @property {Record<string, {line: number, percent: string}[]>} buffers For each memory, as in the report.
 * @property {Record<number, Cost | undefined>} costs By line.
 */

/** @typedef {Gauge & {pipe: number, cores: string, busiest: boolean}} PipeUse Of one kind of core, or of all. */
/** @typedef {{name: string, line: number, parts: Cause[] | null} & Gauge} Cause A line's part of one has no parts. */
/** @typedef {{saving: string, text: string, flags: string, line: number}} Advice */
/** @typedef {{dramGBps: number, l2GBps: number, cubeGops: number, vectorGops: number}} Roofs */
/** @typedef {{rule: string, formula: string, bytes: number, documented: boolean}} Limit */
/** @typedef {{name: string, text: string[]}} SourceFile The text is empty if the file was not at hand. */
/** @typedef {{file: number, number: number, at: string, function: string}} Line "at" is such as "kernel.go:41". */

/**
 * @typedef {object} Cost
 * @property {number[]} workCycles For each pipe, summed over the cores.
 * @property {number[]} calledCycles The same for the work of the functions that the line calls.
 * @property {number} waitCycles
 * @property {string} critical Its share of the critical path, if it has any.
 */

/**
 * The command line's JSON report, as far as the page uses it.
 * @typedef {object} Report
 * @property {string} op
 * @property {string} [step] Its name in a sequence.
 * @property {string} chip
 * @property {number} status
 * @property {string} [refusal]
 * @property {Call} call
 * @property {Record<string, number>} tune
 * @property {number} workspace_bytes
 * @property {number} blocks
 * @property {number} instructions
 * @property {number} duration_us
 * @property {number} freq_mhz
 * @property {Record<string, Usage>} memory
 * @property {{read_bytes: number, write_bytes: number, l2_hit_bytes: number, dram_bytes: number}} traffic
 * @property {number} cube_ops
 * @property {number} vector_ops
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
 * @property {number[]} lines Its own line, and then those of its related places.
 * @property {number[]} slices The instructions that took part, its own first.
 * @property {boolean} race Whether those are the two sides of a race.
 * @property {number} launch The index of the first launch that had it, or -1.
 * @property {string} leftOut How to record its slices, if the timeline lacks them.
 */

/**
 * The timeline. Times are in ticks, and each column has one number for each slice, lane after lane.
 * @typedef {object} PackedTrace
 * @property {number} ticksPerCycle
 * @property {number} freqMHz
 * @property {string} leftOut What the recorder did not keep, in words.
 * @property {{name: string, ticks: number}[]} launches They follow each other.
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
 * @property {number[]} input The same for the slice that wrote what it reads. Of several, it has the newest load behind it.
 * @property {number[]} secondInput
 */

/**
 * @typedef {object} PackedQueue
 * @property {number} core
 * @property {number} launch
 * @property {string} name
 * @property {string} memory
 * @property {number[]} gaps From each change in occupancy to the next.
 * @property {number[]} levels The buffers in use after each change.
 */

/**
 * What the timeline lights, while it dims the rest: the critical path, a finding's slices, or a line's work or waits.
 * @typedef {{of: "critical" | "finding" | "work" | "waits", index: number}} Light
 */

/**
 * How one part of the page sends the reader to another. Back returns from each.
 * @typedef {object} Links
 * @property {(line: number) => HTMLElement | null} toLine A button that shows a line in the source.
 * @property {(text: string, light: Light) => HTMLElement | null} toSlices A button that lights some, if there are any.
 * @property {(text: string, section: string, launch?: number) => HTMLElement} toSection
 * @property {(index: number) => void} showLaunch Makes the sections show it, if the page has it in detail.
 * @property {() => void} timelineMoved
 */

export {};
