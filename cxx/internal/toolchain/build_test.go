package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/tooltest"
)

type files = map[string]string

// A bench is an empty current folder, an empty cache, and a kit that is quick to compile.
type bench struct {
	*testing.T
	Request
}

func newBench(t *testing.T) *bench {
	t.Helper()
	tooltest.NeedCompiler(t)
	texts, err := readKit(os.DirFS("testdata/kit"))
	require.NoError(t, err)
	kit := fstest.MapFS{}
	for path, text := range texts {
		kit[path] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, path := range []string{"include/aicoresim/host_launch.h", "runtime/sanitizer.cpp"} {
		data, err := os.ReadFile("../../" + path)
		require.NoError(t, err)
		kit[path] = &fstest.MapFile{Data: data}
	}
	t.Setenv("XDG_CACHE_HOME", filepath.Join(t.TempDir(), "a cache"))
	dir := filepath.Join(t.TempDir(), "我的 kernels")
	require.NoError(t, os.Mkdir(dir, 0o700))
	t.Chdir(dir)
	return &bench{t, Request{Sources: []string{"."}, Chip: chip.Default(), Kit: kit}}
}

func (b *bench) build(texts files) (*Executable, error) {
	b.Helper()
	for name, text := range texts {
		require.NoError(b, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(b, os.WriteFile(name, []byte(text), 0o600))
	}
	return Build(b.Context(), b.Request)
}

func (b *bench) output(texts files) string {
	b.Helper()
	e, err := b.build(texts)
	require.NoError(b, err)
	out, err := exec.Command(e.Path).CombinedOutput()
	require.NoError(b, err, "%s", out)
	return string(out)
}

func (b *bench) refusal(texts files) string {
	b.Helper()
	_, err := b.build(texts)
	var refused *CompileError
	require.ErrorAs(b, err, &refused)
	return refused.Error()
}

func TestEveryWayToLaunch(t *testing.T) {
	got := newBench(t).output(files{
		"main.cpp": "\uFEFF// 启动\r\n// \xc6\xf4\xb6\xaf\r\n" + `
			#include "launchers.h"
			#include "inner.cpp"
			struct Tiling { int length; };
			__global__ void apart(int* x);
			extern "C" unsigned aclrtlaunch_apart(unsigned, void*, void*);
			int main() {
				int x = 7;
				Tiling tiling{1.5 * x};
				n::inner<__NPU_ARCH__><<<1, nullptr, nullptr>>>(NULL);
				apart<<<2, nullptr, nullptr>>>(&x);
				aclrtlaunch_apart(3, nullptr, &x);
				ACLRT_LAUNCH_KERNEL(tiled)(4, nullptr, &x, &tiling, -1, 2);
				return ACLRT_LAUNCH_KERNEL(tiled)(5, nullptr, &x, tiling, 3, 0.5);
			}`,
		"include/launchers.h": `#include "aclrtlaunch_tiled.h"`,
		"inner.cpp":           `namespace n { template <int N> __global__ void inner(int* p) { printf("%d %d\n", N, !p); } }`,
		"kernels.asc": `struct Tiling { int length; }; using Count = long long;
			__global__ void apart(int* x) { printf("%d\n", *x); }
			extern "C" __global__ __vector__ void tiled(int* x, Tiling t, Count n, float f) {
				printf("%d %d %lld %g\n", *x, t.length, n, f); } int line = __builtin_LINE();`,
		"unused.cpp": "#include <torch/extension.h>\nvoid other() {}",
	})
	assert.Equal(t, "1 x inner(p) 2201 1\n2 x apart(x) 7\n3 x apart(x) 7\n"+
		"4 x tiled(x,t,n,f) 7 10 -1 2\n5 x tiled(x,t,n,f) 7 10 3 0.5\n", got)
}

func TestEveryLoadAndStoreCallsBack(t *testing.T) {
	b := newBench(t)
	var warnings strings.Builder
	b.Warnings = &warnings
	got := b.output(files{"a.asc": `
		extern int watched[8];
		struct Word { int bits; };
		Word make() { return {}; }
		void take(Word) {}
		void touch(int* p, Word* w) {
			*p += 1; putchar(' ');
			p[1]++; putchar(' ');
			*p = 1; *p = 2; putchar(' ');
			take(*w); putchar(' ');
			*w = make();
		}
		int main() { touch(watched, reinterpret_cast<Word*>(watched)); }`})
	assert.Equal(t, "LS LS SS L S", got)
	assert.Empty(t, warnings.String())
}

func TestNoEditGivesAStaleProgram(t *testing.T) {
	b := newBench(t)
	var warnings strings.Builder
	b.Sources, b.Includes, b.Warnings = []string{"a.asc"}, []string{"first", "second"}, &warnings
	assert.Equal(t, "1", b.output(files{"second/n.h": "#define N 1\n",
		"a.asc": "#include <n.h>\nint none() {}\nint main() { printf(\"%d\", N); }"}))
	before := entries(t, cache{filepath.Join(os.Getenv("XDG_CACHE_HOME"), "aicoresim", "cxx")})
	warnings.Reset()
	assert.Equal(t, "1", b.output(nil))
	assert.Equal(t, before, entries(t, cache{filepath.Join(os.Getenv("XDG_CACHE_HOME"), "aicoresim", "cxx")}))
	assert.Regexp(t, `(?m)^a.asc:2:\d+: warning: `, warnings.String(), "a cached unit warns again")

	assert.Equal(t, "2", b.output(files{"second/n.h": "#define N 2\n"}))
	assert.Equal(t, "3", b.output(files{"first/n.h": "#define N 3\n"}))
}

func TestNamesThatWeLackAreListedTogether(t *testing.T) {
	b := newBench(t)
	b.Sources = []string{"a.asc", "b.cpp"}
	assert.Equal(t, `the program uses 7 names that aicoresim does not have:
  a.asc:1:  acl/acl_prof.h
  a.asc:3:  AscendC::Expm1 (nearest: Exp)
  a.asc:4:  AscendC::Fountain
  a.asc:5:  AscendC::LocalTensor::Twirl
  a.asc:8:  Hypot
  a.asc:9:  AscendC::Well
  b.cpp:1:  aclrtMallocCached (nearest: aclrtMalloc)`, b.refusal(files{
		"a.asc": `#include "acl/acl_prof.h"
			void f(AscendC::LocalTensor x) {
				AscendC::Expm1(x);
				AscendC::Fountain y;
				x.Twirl();
				AscendC::Expm1(x);
				using namespace AscendC;
				Hypot(x); }
			AscendC::Well<int> w;`,
		"b.cpp": "int main() { aclrtMallocCached(); }",
	}))
}

func TestWhatIsLeftOutIsRefusedAsSuch(t *testing.T) {
	const convolution, chips, simt = "convolution libraries, which aicoresim leaves out", "between chips", "SIMT, the threads"
	b := newBench(t)
	for source, want := range map[string]string{
		`#include "lib/conv/conv3d/conv3d_api.h"`:                convolution,
		`#include "adv_api/conv_backprop/conv3d_bp_input_api.h"`: convolution,
		"ConvApi::ConvFormat format;":                            convolution,
		"namespace AscendC {} AscendC::Conv2dParams p;":          convolution,
		`#include "hccl/hccl.h"`:                                 chips,
		`#include "shmem_api.h"`:                                 chips,
		"Mc2InitTiling tiling;":                                  chips,
		"namespace AscendC {} auto c = AscendC::GetHcclContext;": chips,
		`#include "simt_api/asc_simt.h"`:                         simt,
		"__simt_vf__ void f() {}":                                simt,
		"int i = threadIdx.x;":                                   simt,
	} {
		assert.Regexp(t, `^a.asc:2: error: \S+ belongs to .*`+want, b.refusal(files{"a.asc": "\n" + source + "\nint main() {}"}))
	}
	assert.NotContains(t, b.refusal(files{"a.asc": "Conv2dTilingData own;\nint main() {}"}), convolution)
}

func TestBadSource(t *testing.T) {
	b := newBench(t)
	for source, want := range map[string]string{
		"int main() {\nint length; lengt = 1; }":                            `(?m)^a.asc:2:\d+: error: .*'lengt'`,
		"\n#include \"mine.h\"\nint main() {}":                              `^a.asc:2:\d+: fatal error: .*mine.h`,
		"int main() {\nk<<<1>>(); }":                                        `^a.asc:2: error: expected '>>>`,
		"#include <acl/acl.h>\nint main() { aclrtMalloc(); }":               `does not have:\n  a.asc:2:  aclrtMalloc$`,
		"void run(int);\nint main() { run(1); }":                            `^a.asc:2: error: no source defines run\(int\)`,
		"#if __NPU_ARCH__ == 3510\nint main() {}\n#endif":                   `^error: no source has a main function`,
		"\n__simd_vf__ void f() {}\nint main() {}":                          `^a.asc:2: error: __simd_vf__ is for the 950 only`,
		"int main() {\nAscendC::Reg::Add(); }":                              `^a.asc:2: error: AscendC::Reg is for the 950 only`,
		"int main() {}\n#if !defined(__ASC_NPU_HOST__)\n#endif":             `^a.asc:2: error: __ASC_NPU_HOST__ is tested here`,
		"#include \"aclrtlaunch_k.h\"\nint main() { aclrtlaunch_k(1, 0); }": `^a.asc:2: error: no source defines the kernel k`,
	} {
		assert.Regexp(t, want, b.refusal(files{"a.asc": source}))
	}

	b.Sources = []string{"a.asc", "b.asc"}
	assert.Equal(t, "error: main is defined in a.asc and b.asc; name only one of them",
		b.refusal(files{"a.asc": "int main() {}", "b.asc": "int main() {}"}))

	b.Sources = b.Sources[:1]
	b.Defines = []string{"__DAV_VEC__"}
	assert.Equal(t, "vector\n", b.output(files{"a.asc": `
		#if __NPU_ARCH__ == 3510 && 1
		#ifdef __ASC_NPU_HOST__
		__simd_vf__ void f() {}
		#endif
		#elif !defined(__DAV_CUBE__)
		int main() { puts("vector"); }
		#endif`}))
}

func TestNoCompiler(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("CXX", "")
	_, err := Compiler()
	require.ErrorContains(t, err, "apt install g++")
	t.Setenv("CXX", "g++-99")
	_, err = Compiler()
	assert.ErrorContains(t, err, `CXX is "g++-99"`)
}
