// No header leads to this source.
namespace shifting {
unsigned Blocks() { return 1; }
}
