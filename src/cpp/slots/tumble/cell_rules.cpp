#include "slots/tumble/cell_rules.hpp"

namespace pyprobe::slots::tumble {

namespace {

bool cells_count_once(const SpinTables& tables) {
    const auto is_plain = [](const Tally& tally) {
        return tally.fold != Fold::kReels &&
               std::ranges::all_of(tally.amounts, [](Word amount) { return amount <= 1; });
    };
    return std::ranges::none_of(tables.wilds, &Wild::expands) &&
           std::ranges::all_of(tables.sizes, [](std::size_t size) { return size == 1; }) &&
           std::ranges::all_of(tables.tallies, is_plain);
}

bool prizes_are_simple(const SpinTables& tables, const CountRules& rules) {
    Word on_a_screen = 0;
    for (std::size_t payer = 0; payer < rules.payers(); ++payer) {
        const std::vector<Prize>& prizes = *rules[payer].prizes;
        if (rules[payer].least == 0 || std::ranges::any_of(prizes, &Prize::awards)) return false;
        on_a_screen =
            capped_sum(on_a_screen, std::ranges::max(prizes, {}, &Prize::credits).credits);
    }
    for (std::size_t wild = rules.payers(); wild < rules.first_final(); ++wild) {
        if (rules[wild].tier_starts.size() > 1) return false;
    }
    const Word factor = capped_product(std::ranges::max(tables.cascade_multipliers), kMaxScreens);
    return capped_product(on_a_screen, factor) <= UINT32_MAX &&
           rules.most_final_credits() <= kMaxCredits - UINT32_MAX;
}

void add_kinds(CellRules& cells, const SpinTables& tables, const CountRules& rules) {
    for (std::size_t reel = 0; reel < tables.reels.size(); ++reel) {
        std::vector<std::uint8_t>& kind_of = cells.kind_of.emplace_back();
        for (std::size_t symbol = 0; symbol < tables.symbols; ++symbol) {
            const Column cell{{static_cast<Symbol>(symbol)}, 1, 0, 0};
            const Counters counters = rules.counts_in(reel, cell).differing({});
            const auto kind = std::ranges::find(cells.kinds, counters);
            kind_of.push_back(static_cast<std::uint8_t>(kind - cells.kinds.begin()));
            if (kind == cells.kinds.end()) cells.kinds.push_back(counters);
        }
    }
}

void add_levels(CellRules& cells, const CountRules& rules) {
    std::size_t tiers = 2;
    for (std::size_t payer = 0; payer < rules.payers(); ++payer) {
        tiers = std::max(tiers, rules[payer].tier_starts.size());
    }
    Counters winning = 0;
    for (std::size_t tier = 1; tier < tiers; ++tier) {
        CellRules::Level& level = cells.levels.emplace_back();
        for (std::size_t index = 0; index < kMostCounters; ++index) {
            const bool is_payer = index < rules.payers();
            const bool is_read = (is_payer || tier == 1) && index < rules.size() &&
                                 tier < rules[index].tier_starts.size();
            const std::size_t start = is_read ? rules[index].tier_starts[tier] : SIZE_MAX;
            for_each_bit(std::min(start, CellRules::kOutOfReach),
                         [&](std::size_t digit) { level.starts[digit] |= Counters{1} << index; });
            if (!is_payer || !is_read) continue;
            const Outcome outcome = rules.screen_outcome(rules[index].keys[start]);
            if (!outcome.wins.empty()) level.wins[index] = outcome.wins[0];
            level.turned |= (winning ^ outcome.removed) & Counters{1} << index;
        }
        winning ^= level.turned;
    }
}

}  // namespace

std::optional<CellRules> CellRules::of(const SpinTables& tables, const CountRules& rules) {
    const auto is_long = [](const Reel& reel) { return reel.strip.size() > kMostStops; };
    if (rules.most_size() >= kOutOfReach || std::ranges::any_of(tables.reels, is_long) ||
        !cells_count_once(tables) || !prizes_are_simple(tables, rules)) {
        return std::nullopt;
    }
    CellRules cells;
    add_kinds(cells, tables, rules);
    if (cells.kinds.size() > kMostKinds) return std::nullopt;
    add_levels(cells, rules);
    return cells;
}

}  // namespace pyprobe::slots::tumble
