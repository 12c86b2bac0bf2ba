package pages

import (
	"os"
	"testing"

	"github.com/aicoresim/aicoresim/cli"
	"github.com/aicoresim/aicoresim/kernels"
)

// asProgram makes the test binary a user's own program.
const asProgram = "AICORESIM_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main(kernels.All()...)
	}
	m.Run()
}

func TestChromium(t *testing.T) { testIn(t, startChromium) }

func TestFirefox(t *testing.T) { testIn(t, startFirefox) }

func testIn(t *testing.T, start func(testing.TB) *browser) {
	t.Parallel()
	tab := newTab(t, start(t))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { c.test(t, tab.serve(t)) })
	}
}

var cases = []struct {
	name string
	test func(*testing.T, *tab)
}{
	{"summary", testSummary},
	{"themes", testThemes},
	{"overflow", testOverflow},
	{"refusal", testRefusal},
	{"part of a run", testPartOfARun},
	{"only a report", testOnlyAReport},
	{"names stay text", testNamesStayText},

	{"zoom and pan", testZoomAndPan},
	{"selection", testSelection},
	{"critical path", testCriticalPath},
	{"mixed kernel", testMixedKernel},
	{"from a caller to its slices", testCallerToSlices},
	{"a line's own work", testALinesOwnWork},
	{"back to the load", testBackToTheLoad},
	{"keyboard alone", testKeyboardAlone},
	{"double-click on a folded core", testDoubleClickOnAFoldedCore},
	{"pinch", testPinch},

	{"following a race", testFollowingARace},
	{"race in a loop", testRaceInALoop},
	{"race between cores", testRaceBetweenCores},
	{"deadlock", testDeadlock},
	{"fatal fault", testFatalFault},
	{"fault of another core", testFaultOfAnotherCore},

	{"the place is kept", testThePlaceIsKept},
	{"a senseless address", testASenselessAddress},
	{"narrow windows", testNarrowWindows},

	{"as in the terminal", testAsInTheTerminal},
	{"advice", testAdvice},
	{"checks that did not run", testChecksThatDidNotRun},
	{"launches of a program", testLaunchesOfAProgram},
	{"calls of a sequence", testCallsOfASequence},
	{"many launches", testManyLaunches},

	{"a point's command", testAPointsCommand},
	{"a sweep's heading", testASweepsHeading},
	{"which choice matters", testWhichChoiceMatters},
	{"a search of two calls", testASearchOfTwoCalls},
}
