// Package traces shows where a launch's time went.
//
// Three listeners follow a launch through [sim.Options]. Any of them may be used alone, and none changes a time.
//
//   - A [Recorder] keeps a timeline of bounded size, for [WritePerfetto], [WriteInsight] and the HTML page.
//   - A [Profiler] adds up the cycles of all cores by kernel stack and pipe, for [WritePprof].
//   - An [Explainer] follows the critical path: the chain of instructions, each held up by the one before it, that
//     ends last. Its [Explanation] splits the duration by cause and source line.
//
// [WriteOpBasicInfo] and [WritePipeUtilization] write the vendor profiler's tables, and need only a result.
package traces
