#include "slots/tumble/wide_player.hpp"
namespace pyprobe::slots::tumble {
std::unique_ptr<Player> wide_player(const SpinTables&, const CountRules&, const Sides&, Ledger&, Simd) {return {};}
}
