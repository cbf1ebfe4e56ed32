#include "slots/simulation/feed.hpp"

namespace pyprobe::slots::simulation {

namespace {

constexpr Word kMostGroupTickets = Word{1} << 60;

Box whole_box(const SpinTables& tables) {
    Box box;
    for (const Reel& reel : tables.reels) box.emplace_back(0, reel.strip.size());
    return box;
}

}  // namespace

Machine::Machine(const SpinTables& tables, bool avx2)
    : columns(columns_in(tables, whole_box(tables))),
      sieve(tables, columns, avx2),
      reels(columns.begin(), columns.end()) {
    for (std::size_t reel = 0; reel < reels.size(); ++reel) {
        const Word tickets = reels[reel].tickets();
        if (reel == 0 || capped_product(groups.back().tickets, tickets) > kMostGroupTickets) {
            groups.push_back({0, 1, 0});
        }
        Group& group = groups.back();
        group.end = reel + 1;
        group.tickets *= tickets;
        group.uneven = (0 - group.tickets) % group.tickets;
    }
}

Feed::Hand::Hand(const Machine& played)
    : machine(played), player(played.sieve), words(played.groups.size()), batch() {}

// Random::below, with its last multiplication left for `deal` to do one digit at a time.
inline void Feed::Hand::draw(Random& random, std::size_t place) {
    PerSpin<Word>* kept = words.data();
    for (const Machine::Group& group : machine.groups) {
        Word word = random.next();
        while (word * group.tickets < group.uneven) word = random.next();
        (*kept++)[place] = word;
    }
}

void Feed::Hand::deal() {
    const std::size_t size = batch.size;
    for (std::size_t reel = 0, group = 0; reel < machine.reels.size(); ++reel) {
        group += reel == machine.groups[group].end;
        const Lottery& lottery = machine.reels[reel];
        const auto fill = [&, tickets = lottery.tickets()](const auto& holder) {
            Word* const rest = words[group].data();
            for (std::size_t spin = 0; spin < size; ++spin) {
                const DoubleWord product = multiply(rest[spin], tickets);
                rest[spin] = product.low;
                batch.columns[reel][spin] = holder(product.high);
            }
        };
        if (lottery.is_plain()) {
            fill([](Word ticket) { return static_cast<std::uint32_t>(ticket); });
        } else {
            fill([&](Word ticket) { return lottery.holder(ticket); });
        }
    }
}

Feed::Feed(const Mode& mode, const std::deque<Machine>& machines, const Control& control)
    : mode_(mode), control_(control), lottery_(mode.variants) {
    std::vector<Hand*> by_machine(machines.size());
    for (const Variant& variant : mode.variants) {
        Hand*& hand = by_machine[variant.spin];
        if (hand == nullptr) hand = &hands_.emplace_back(machines[variant.spin]);
        hand_of_.push_back(hand);
        batch_size_ = std::min(batch_size_, hand->player.batch_size());
    }
}

void Feed::refill() {
    control_.check();
    next = 0;
    size = batch_size_;
    Random random = random_;  // A copy can stay in registers.
    if (mode_.variants.size() == 1) {
        Hand& hand = hands_.front();
        for (std::size_t spin = 0, end = size; spin < end; ++spin) hand.draw(random, spin);
        random_ = random;
        hand.batch.size = size;
        hand.deal();
        return hand.player.play(hand.batch, prizes);
    }

    for (Hand& hand : hands_) hand.batch.size = 0;
    for (std::size_t spin = 0; spin < size; ++spin) {
        Hand& hand = *hand_of_[variants[spin] = lottery_.draw(random)];
        hand.spins[hand.batch.size] = static_cast<std::uint16_t>(spin);
        hand.draw(random, hand.batch.size++);
    }
    random_ = random;
    PerSpin<Prize> won;
    for (Hand& hand : hands_) {
        if (hand.batch.size == 0) continue;
        hand.deal();
        hand.player.play(hand.batch, won);
        for (std::size_t place = 0; place < hand.batch.size; ++place) {
            prizes[hand.spins[place]] = won[place];
        }
    }
}

Fault Feed::fault_of(std::size_t spin) const {
    const Hand* const hand = hand_of_[variants[spin]];
    std::size_t place = 0;
    for (std::size_t earlier = 0; earlier < spin; ++earlier) {
        place += hand_of_[variants[earlier]] == hand;
    }
    Fault fault{Fault::Kind::kSpin, mode_.variants[variants[spin]].spin};
    for (std::size_t reel = 0; reel < hand->machine.columns.size(); ++reel) {
        const Column& column = hand->machine.columns[reel][hand->batch.columns[reel][place]];
        fault.stops.emplace_back(column.stop, column.rows);
    }
    return fault;
}

}  // namespace pyprobe::slots::simulation
