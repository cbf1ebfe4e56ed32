#include "slots/tumble/pair_player.hpp"

#include <utility>

#include "support/dispatch.hpp"

namespace pyprobe::slots::tumble {

PairPlayer::PairPlayer(const CountRules& rules, const TileColumns& columns, ReelStates& states,
                       Ledger& ledger, const Control& control)
    : rules_(rules), columns_(columns), states_(states), ledger_(ledger), control_(control) {}

Weight PairPlayer::take(const PickedPairs& picked, std::size_t screen, Prize won) {
    Weight total;
    std::size_t started = size_;
    const auto start_new = [&] {
        add(total, start(std::span(spins_).subspan(started, size_ - started), screen, won));
    };
    const std::size_t side = picked.row_side;
    for (std::size_t row = 0; row < picked.rows.size(); ++row) {
        const Half own = picked.rows[row];
        for (std::size_t first = 0; first < picked.lanes.size(); first += 64) {
            Spin* spin = spins_.data() + size_;
            for_each_bit(picked.bits[row].words[first / 64], [&](std::size_t bit) {
                spin->halves[side] = own;
                spin++->halves[1 - side] = picked.lanes[first + bit];
            });
            size_ = static_cast<std::size_t>(spin - spins_.data());
            if (size_ < kBatch) continue;
            start_new();
            play();
            started = 0;
        }
    }
    start_new();
    return total;
}

// Fills in spins of which only the halves are known, and returns their weight.
Weight PairPlayer::start(std::span<Spin> spins, std::size_t screen, Prize won) const {
    const SideColumns& left = columns_.on(screen, 0);
    const SideColumns& right = columns_.on(screen, 1);
    Weight total;
    with_constant<2, 3>(left.reels, [&](auto lefts) {
        with_constant<2, 3>(right.reels, [&](auto rights) {
            for (Spin& spin : spins) {
                const auto& [one, other] = spin.halves;
                const CellCounts counts =
                    left.counts_of(one, lefts) + right.counts_of(other, rights);
                left.copy_states(one, lefts, &spin.states[0]);
                right.copy_states(other, rights, &spin.states[lefts]);
                const Weight weight = columns_.weighted() ? Weight(columns_.weight(0, one, lefts)) *
                                                                columns_.weight(1, other, rights)
                                                          : Weight(1);
                add(total, spin.weight = weight);
                spin.counts = counts;
                spin.reached = rules_.reached(counts);
                spin.won = won;
                spin.screen = static_cast<std::uint32_t>(screen);
            }
        });
    });
    return total;
}

void PairPlayer::play() {
    control_.check();
    with_constant<5, 6>(columns_.reels(), [&](auto reels) { play(reels); });
}

inline void PairPlayer::end(const Spin& spin) {
    const Word key = rules_.final_key(spin.counts, spin.reached);
    if (!ledger_.end(spin.won, spin.screen, key, spin.weight)) throw FaultyPair(spin.halves);
}

template <typename Reels>
void PairPlayer::play(Reels reels) {
    std::array<Spin*, kRoom> live;
    std::array<Spin*, kRoom> ended;
    std::size_t size = std::exchange(size_, 0);
    for (std::size_t index = 0; index < size; ++index) live[index] = &spins_[index];
    const Counters payers = rules_.all_payers();
    for (std::size_t step = 0; size > 0; ++step) {
        ledger_.reach(kMostSharedScreens + step);
        std::size_t tumbling = 0;
        for (Spin* spin : std::span(live).first(size)) {
            Account& account =
                ledger_.account(spin->screen, rules_.screen_key(spin->counts, spin->reached));
            add(account.weight, spin->weight);
            add(spin->won, account.prize);
            spin->moves = account.moves;
            if (account.moves == nullptr) [[unlikely]] {
                end(*spin);
            } else {
                live[tumbling++] = spin;
            }
        }
        for (Spin* spin : std::span(live).first(tumbling)) {
            if (++spin->screen == kMaxScreens) throw FaultyPair(spin->halves);
            StateId* const states = spin->states.data();
            const CellCounts counts = states_.tumble(states, reels, *spin->moves, states);
            spin->counts = counts;
            spin->reached = rules_.reached(counts);
        }
        size = 0;
        std::size_t endings = 0;
        for (Spin* spin : std::span(live).first(tumbling)) {
            live[size] = ended[endings] = spin;
            const bool goes_on = (spin->reached & payers) != 0;
            size += goes_on;
            endings += !goes_on;
        }
        for (const Spin* spin : std::span(ended).first(endings)) end(*spin);
    }
}

}  // namespace pyprobe::slots::tumble
