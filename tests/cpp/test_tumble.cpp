// However far the spins are split, the counts are those of playing each by itself, which
// tests/slots/test_tumble.py holds to the scan.
#include <cmath>

#include "check.hpp"
#include "slots/tumble/cell_rules.hpp"
#include "slots/tumble/tumble.hpp"
#include "support/random.hpp"

using namespace pyprobe;
using namespace pyprobe::slots;

namespace {

constexpr Symbol kPayers = 5;
constexpr Symbol kWild = kPayers + 1;
constexpr Symbol kScatter = kPayers + 2;
constexpr std::size_t kReels = 4;
constexpr std::size_t kRows = 3;

std::vector<Prize> random_prizes(Random& random, std::size_t least, bool awards) {
    std::vector<Prize> prizes(kReels * kRows + 1);
    for (std::size_t size = least; size < prizes.size(); ++size) {
        const bool changes = size == least || random.below(2) == 0;
        const Prize other{random.below(9), awards ? random.below(9) / 8 : 0};
        prizes[size] = changes ? other : prizes[size - 1];
    }
    return prizes;
}

SpinTables random_tables(Word seed) {
    Random random(seed, 0);
    SpinTables tables{};
    tables.symbols = kScatter + 1;
    tables.sources = kScatter;
    tables.wins = Wins::kAnywhere;
    tables.combine = Combine::kSum;
    tables.cascade_multipliers = {1, 2, 5};
    tables.scatters_each = random.below(2) == 0;
    // The wide player takes the plain games.
    const bool is_plain = seed % 2 == 0;
    const bool weighted = !is_plain && random.below(2) == 0;
    for (std::size_t index = 0; index < kReels; ++index) {
        Reel& reel = tables.reels.emplace_back();
        reel.heights = {{kRows, 1}};
        for (std::size_t stop = 0; stop < 11; ++stop) {
            const auto payer = static_cast<Symbol>(1 + random.below(kPayers));
            reel.strip.push_back(stop == 0 ? kScatter : stop == 4 + index ? kWild : payer);
            reel.weights.push_back(weighted ? 1 + random.below(5) : 1);
        }
    }
    const bool has_wild = random.below(3) != 0;
    for (Symbol symbol = 1; symbol <= kPayers; ++symbol) {
        const SymbolSet fits = SymbolSet().set(symbol).set(kWild, has_wild && symbol > 1);
        tables.targets.push_back(
            {fits, random_prizes(random, 4 + random.below(2), !is_plain), symbol - 1U});
    }
    if (has_wild && is_plain) {
        tables.wilds.push_back({kWild, 1, false, {}, kPayers});
    } else if (has_wild) {
        tables.wilds.push_back({kWild, 1 + random.below(2), random.below(5) == 0, {}, kPayers});
        if (random.below(4) == 0) tables.wilds[0].prizes = random_prizes(random, 3, true);
    }
    const std::vector<bool> all_reels(kReels, true);
    tables.scatters.push_back({SymbolSet().set(kScatter), all_reels,
                               random_prizes(random, 2, !is_plain || !tables.scatters_each),
                               kPayers + 1});
    if (random.below(2) == 0) {
        std::vector<Word> amounts(tables.symbols);
        amounts[1] = is_plain ? 1 : 2;
        tables.tallies.push_back({Fold::kSum, amounts, all_reels, std::vector<Word>(kRows, 1)});
    }
    return tables;
}

Counts counted(const SpinTables& tables, const tumble::SplitCosts& costs, std::size_t threads,
               Simd simd) {
    CountOptions options{};
    options.simd = simd;
    options.threads = threads;
    options.memory_bytes = std::size_t{1} << 30;
    Control control;
    const Counts counts =
        tumble::count_with(costs, tables, strip_columns(tables), options, control).value();
    CHECK(!counts.fault.empty() || std::abs(control.progress() - 1) < 1e-9);
    return counts;
}

}  // namespace

int main() {
    const tumble::SplitCosts never{.per_half_to_look = 1e9, .per_half_by_wilds = 1e9};
    const tumble::SplitCosts always{0, 0, 0, 0, 0, 0, 1};
    const tumble::SplitCosts sometimes{0.6, 0.1, 0.1, 2, 2, 10, 1};
    std::size_t long_cascades = 0;
    for (Word seed = 0; seed < 40; ++seed) {
        const SpinTables tables = random_tables(seed);
        const Counts expected = counted(tables, never, 1, Simd::kPortable);
        CHECK(seed % 2 == 1 ||
              tumble::CellRules::of(tables, tumble::CountRules::of(tables).value()));
        long_cascades += expected.steps.size() > 7;
        for (const Counts& found :
             {counted(tables, always, 1, seed % 3 == 0 ? Simd::kPortable : widest_simd()),
              counted(tables, sometimes, 3, widest_simd())}) {
            CHECK(found.fault.empty() == expected.fault.empty());
            CHECK(found.groups == expected.groups);
            CHECK(std::ranges::equal(found.steps, expected.steps, [](auto& a, auto& b) {
                return a.hits == b.hits && a.credits == b.credits;
            }));
        }
    }
    CHECK(long_cascades >= 5);
}
