// Package traces records a launch, to show where its time went.
//
// Three listeners follow a launch through [sim.Options]. Any of them may be used alone, and none changes a time.
//
//   - A [Recorder] keeps a timeline of bounded size.
//   - A [Profiler] adds up the cycles of all cores by kernel stack and pipe.
//   - An [Explainer] follows the critical path: the chain of instructions, each held up by the one before it, that
//     ends last. Its [Explanation] splits the duration by cause and source line.
//
// [WriteHTML] puts all three on one page. The formats of other tools have a package each, in this one's folder:
// perfetto writes a recorder's timeline, pprof a profiler's totals, and msprof the vendor's tables and timeline.
package traces
