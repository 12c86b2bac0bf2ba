package rewrite

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rewritten(t *testing.T, source string) string {
	t.Helper()
	u, err := Parse(source)
	require.NoError(t, err, source)
	assert.Equal(t, strings.Count(source, "\n"), strings.Count(u.Text(), "\n"), source)
	return u.Text()
}

func dense(text string) string { return strings.Join(strings.Fields(text), "") }

func launchOf(callee, configuration, arguments string) string {
	return fmt.Sprintf("::aicoresim::Launcher(%s).Run([&](auto&... aicoresim_a) { %s(aicoresim_a...); }%s)",
		configuration, callee, arguments)
}

func TestLaunches(t *testing.T) {
	for source, want := range map[string]string{
		"k<<<1>>>();":                          launchOf("k", "1", "") + ";",
		"k<<<n, nullptr, s>>>(x, f(y, z));":    launchOf("k", "n, nullptr, s", ", x, f(y, z)") + ";",
		"k << < n, 0, s >> > (x);":             launchOf("k", "n, 0, s", ", x") + ";",
		"ns::k<T, (a>b)><<<n>>>(x);":           launchOf("ns::k<T, (a>b)>", "n", ", x") + ";",
		"k<A<B<int>>, 1 << 3><<<n>>>(x);":      launchOf("k<A<B<int>>, 1 << 3>", "n", ", x") + ";",
		"k<><<<n >> 1, 0, p->s, 4>>>(x);":      launchOf("k<>", "n >> 1, 0, p->s, 4", ", x") + ";",
		"k<<<cast<A<B<C>>>(n)>>>(x);":          launchOf("k", "cast<A<B<C>>>(n)", ", x") + ";",
		"k<<<Blocks<T>>>>(x);":                 launchOf("k", "Blocks<T>", ", x") + ";",
		"if (a < b) k<T><<<1>>>(x);":           "if (a < b)" + launchOf("k<T>", "1", ", x") + ";",
		"else ::k<<<1>>>(x);":                  "else" + launchOf("::k", "1", ", x") + ";",
		"case 1: A<T>::template k<2><<<1>>>()": "case 1:" + launchOf("A<T>::template k<2>", "1", ""),
		"e->table[i]<<<1>>>(x);":               launchOf("e->table[i]", "1", ", x") + ";",
		"if (a) (*p)<<<1>>>(x);":               "if (a)" + launchOf("(*p)", "1", ", x") + ";",
		"a<<<1>>>(), b<<<2>>>();":              launchOf("a", "1", "") + "," + launchOf("b", "2", "") + ";",
		"k<<<1'0>>>(__null, g(__null), 'x')":   launchOf("k", "1'0", ", nullptr, g(__null), 'x'"),
	} {
		assert.Equal(t, dense(want), dense(rewritten(t, source)), source)
	}
}

func TestWhatIsNoLaunchStays(t *testing.T) {
	for _, source := range []string{
		`friend Out& operator<<<>(Out&, const A<T>&); operator<< <int>(a, b);`,
		`puts("k<<<1>>>(\"__global__\")"); char a = '"', b = '\''; f("<<<");`,
		"auto s = u8R\"x(\n)\" k<<<1>>>() __global__\n# 1 \"a\"\n)x\";",
		"#pragma message k<<<1>>>()\nA<B<C<int>>>(x) << y; int my__global__;",
	} {
		assert.Equal(t, source, rewritten(t, source))
	}
}

func TestKernels(t *testing.T) {
	for head, want := range map[string]string{
		"__global__ void k()":                                         `kUnsaid, "k", ""`,
		"__global__ __cube__ void k(void)":                            `kCube, "k", ""`,
		`extern "C" __vector__ __global__ void k(uint8_t* x, T t)`:    `kVector, "k", "x,t", x, t`,
		"void __global__ __mix__(1, 2) ns::k(int n = f(1, 2))":        `kMix1To2, "k", "n", n`,
		"__mix__(0,1) __global__ void k(); __global__ void k()":       `kMix0To1, "k", ""`,
		"__vector__ void f(); __global__ void k()":                    `kUnsaid, "k", ""`,
		"__global__ void k(unsigned int, const T)":                    `kUnsaid, "k", ",", aicoresim_unnamed0, aicoresim_unnamed1`,
		"__global__ void k(a::B, C<D>, T*)":                           `kUnsaid, "k", ",,", aicoresim_unnamed0, aicoresim_unnamed1, aicoresim_unnamed2`,
		"__global__ void k(const A<B, (1>2)>& a, long long b[4])":     `kUnsaid, "k", "a,b", a, b`,
		"__global__ void k(T* __restrict__ a, [[maybe_unused]] T b)":  `kUnsaid, "k", "a,b", a, b`,
		"__global__ void k(int a __attribute__((unused)))":            `kUnsaid, "k", "a", a`,
		"template <class... A> __global__ void k(A... a)":             `kUnsaid, "k", "a", a...`,
		"template <> __global__ __mix__(1,1) void k<int>(int a)":      `kMix1To1, "k", "a", a`,
		"__global__ __attribute__((used)) If<f(1)> k(int a) noexcept": `kUnsaid, "k", "a", a`,
	} {
		got := rewritten(t, head+" { body(); }")
		assert.Contains(t, got, "{ if (::aicoresim::Announce(::aicoresim::Declared::"+want+")) return; body(); }", head)
		assert.NotRegexp(t, "__(global|vector|cube|mix)__", got)
	}
}

func TestErrorsNameTheUsersLine(t *testing.T) {
	for source, want := range map[string]string{
		"k<<<1>>(x);":                             "expected '>>>(arguments)' to end this launch",
		"k<<<>>>(x);":                             "a launch needs its number of blocks",
		"; <<<1>>>(x);":                           "expected the name of a kernel",
		"k<<<1>>>(x":                              "expected ')'",
		"__global__ int x;":                       "expected a function",
		"__global__ __mix__(2, 1) void k() {}":    "__mix__ takes",
		"__global__ __cube__ __vector__ void k()": "a kernel takes only one",
	} {
		_, err := Parse("# 7 \"a \\\\\\346\\225\\260.asc\" 2\n\n" + source)
		assert.ErrorContains(t, err, `a \数.asc:8: error: `+want)
	}
}

func TestEveryTokenKeepsItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("__global__ __mix__ ( 1 , 2 ) void k ( int a ) { first ; } " +
		"k < 2 > < < < second , 0 > > > ( third , __null , fourth ) ; fifth")
	places := func(text string) (found []string) {
		u := &Unit{}
		u.tokens, u.files = scan(text)
		for word, place := range u.Words() {
			if isOneOf(word, "first", "second", "third", "fourth", "fifth") {
				found = append(found, fmt.Sprint(word, place))
			}
		}
		return found
	}
	for range 300 {
		var source strings.Builder
		for i, word := range words {
			source.WriteString(word + []string{" ", "\n", "\r\n\n", fmt.Sprintf("\n# %d \"f\"\n", 10*i)}[random.IntN(4)])
		}
		assert.Equal(t, places(source.String()), places(rewritten(t, source.String())))
	}
}

func TestNonsenseNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Fields(`__global__ __mix__ __cube__ void k aclrtlaunch_k ( ) ( ) [ ] { } < > <<< >>> :: ; , = ~ ... " ' R"(` +
		` \ # /* extern struct namespace template __attribute__ ` + launcherMark)
	pieces = append(pieces, "\n", "__global__ void k(", "k<<<1>>>(")
	for range 30_000 {
		var source string
		for range random.IntN(14) {
			source += pieces[random.IntN(len(pieces))] + " "
		}
		require.NotPanics(t, func() {
			OutlineOf(source)
			if u, err := Parse(source); err == nil && Connect([]*Unit{u}, "ours.h") == nil {
				u.Text()
			}
		}, source)
	}
}

func TestOutline(t *testing.T) {
	got := OutlineOf(`
		#define TWO_LINES \
			void hidden() {}
		// void commented() {}
		namespace a::b { extern "C" { void used(int); } void unused(); }
		extern int table[]; int count = f(1); static int mine; using T = void (*)(int);
		class C final : public B<int> { public: C(); ~C(); void in() {} void out(); virtual void pure() = 0; int field; };
		void C::out() {}
		inline void helper() {}
		template <class T = int> __global__ void kernel(T x) {}
		int main() { extern void local(); local(); used(table[0]); }`)
	assert.Equal(t, map[string]bool{"count": true, "mine": false, "C::in": false, "C::out": true, "helper": false,
		"kernel": true, "main": true}, got.Defines)
	assert.Equal(t, []string{"C::C", "C::~C", "local", "table", "used"}, got.Needs)
}
