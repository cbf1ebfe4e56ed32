#include "slots/merge/column_rules.hpp"

namespace pyprobe::slots::merge {

void WaysRule::step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const {
    const Cells cells = state.empty() ? Cells{} : Cells{state[0], state[1]};
    if (sign == 0 && layer > 0) outcome.pay(cells.win(prizes[layer]));
    for (const Word symbol : signs_[layer][sign]) {
        Cells longer = cells.with(cells_[symbol], tables_.combine);
        if (is_last(layer)) {
            outcome.pay(longer.win(prizes[layer + 1]));
            continue;
        }
        // Where multipliers multiply, a way at m times the pay is m ways.
        Word copies = 1;
        if (tables_.combine == Combine::kProduct) {
            copies = std::max<Word>(std::exchange(longer.multiplier, 0), 1);
        }
        outcome.go_on(std::array{longer.kind, longer.multiplier}, copies);
    }
}

void WildWaysRule::step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const {
    const std::vector<Wild>& wilds = tables_.wilds;
    const auto pay = [&](Word seen, std::size_t length) {
        Word largest = 0;
        for (std::size_t wild = 0; wild < wilds.size(); ++wild) {
            if (((seen >> wild) & 1) == 0 || wilds[wild].prizes.empty()) continue;
            largest = std::max(largest, wilds[wild].prizes[length].credits);
        }
        outcome.pay({largest, 0});
    };
    const Word seen = state.empty() ? 0 : state[0];
    if (sign == 0) pay(seen, layer);
    for (const Word symbol : signs_[layer][sign]) {
        const auto wild = std::ranges::find(wilds, symbol, &Wild::symbol) - wilds.begin();
        const Word longer = seen | (Word{1} << static_cast<std::size_t>(wild));
        if (is_last(layer)) {
            pay(longer, layer + 1);
        } else {
            outcome.go_on(std::array{longer});
        }
    }
}

void AnywhereRule::step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const {
    const Words symbols = signs_[layer][sign];
    const Word count = (state.empty() ? 0 : state[2]) + symbols.size();
    Cells cells = state.empty() ? Cells{} : Cells{state[0], state[1]};
    if (!own_row) {
        for (const Word symbol : symbols) cells = cells.with(cells_[symbol], tables_.combine);
    }
    if (is_last(layer)) {
        outcome.pay(cells.win(prizes[count]));
    } else {
        outcome.go_on(std::array{cells.kind, cells.multiplier, count});
    }
}

}  // namespace pyprobe::slots::merge
