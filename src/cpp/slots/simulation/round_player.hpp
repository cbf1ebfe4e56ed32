// One thread's rounds: the paid spin, its events, and all that it awards.
#pragma once

#include "slots/simulation/round_sums.hpp"
#include "slots/simulation/spin_queue.hpp"

namespace pyprobe::slots::simulation {

inline constexpr std::size_t kPaid = 0;

// One of the allowed variants, by weight. A sure one takes no random number.
std::size_t draw_variant(const Mode& mode, std::span<const std::size_t> allowed, Random& choices);

// What can be played apart from its round: a feature of so many spins, or (0) a single spin.
struct Piece {
    std::size_t mode;
    Word spins;
    Word factor;

    auto operator<=>(const Piece&) const = default;
};

// Sums over the spins of one mode, for control variates. A spin's weights are 1 and the first
// counters, as they stand before it, so each sum of wins has a mean that is known from its weights.
struct Controls {
    static constexpr std::size_t kWeights = 4;
    static constexpr Number kHeaviest = 1 << 20;

    std::array<Word, kWeights> wins{};  // Those of the first screens, before any event.
    std::array<Word, kWeights> weights{};
};

struct PieceOutcome {
    struct Played {
        std::size_t mode;
        Word win;
        Word spins;
    };

    std::vector<Played> modes;
    std::vector<Piece> started;
    std::optional<Controls> controls;  // Give it a value to have those of the piece's mode.
};

class RoundPlayer {
  public:
    RoundPlayer(const RoundTables& tables, const std::deque<ReelSet>& reel_sets,
                const Control& control);

    // Starts a new player, with the block's streams and the first values of the counters.
    void start_block(Word seed, Word block);

    // Plays the block's next round, and returns its win. Throws a Fault, and is of no more use
    // then.
    Word play_round(RoundCounter& counter);

    // Plays a round whose spins the director gives. The block's streams are of no use after it.
    Word play_directed(RoundCounter& counter, Director& director);

    void play_rounds(RoundCounter& counter, Word rounds);

    // Plays a piece, with the features to which it hands counters or cells. The others that it
    // starts are only listed. Throws a Fault.
    void play_alone(const Piece& piece, RoundCounter& counter, PieceOutcome& outcome);

    // The top-level counters.
    std::span<const Number> counters() const {
        return std::span(modes_[kPaid].registers).subspan(kFirstCounter, paid_counters_);
    }

    // Where no spin of a mode depends on an earlier one, they lie ready here. The caller may take
    // those that award nothing, and on which no event happens.
    SpinQueue& spins_of(std::size_t mode) { return *modes_[mode].queues[0]; }

    // Whether the paid spin of the last round had an event, a bonus or a jackpot.
    bool paid_event_happened() const { return paid_event_happened_; }

  private:
    struct ModeState {
        ModeState(const Mode& rules, const std::deque<ReelSet>& reel_sets, const Control& control);

        const Mode& mode;
        std::vector<std::unique_ptr<SpinQueue>> queues;  // With conditions, one for each variant.
        std::vector<Number> registers;
        std::optional<Holder> holder;
        Controls* controls = nullptr;
    };

    struct Feature {
        std::size_t mode;
        Word spins;
        Word factor;
        std::size_t first_given;  // Its places in `given_`.
        std::size_t end_given;
        std::size_t trigger;  // Its place in `triggers_`, if it holds cells from its trigger.
    };

    // What one mode, bonus, jackpot or event has had of this round. A mode's win includes all
    // that its spins win.
    struct Part {
        Word gained = 0;
        Word lost = 0;
        Word plays = 0;
    };

    struct Effects;

    void play_features();
    void play_feature(const Feature& feature);
    Word play_spin(std::size_t mode, Word factor);
    Word play_given_spin(std::size_t mode, Word factor);
    Word settle(std::size_t mode, const SpinQueue::Spin& spin, SpinQueue& queue, Word factor);
    void add_controls(const ModeState& state, const SpinQueue::Spin& spin) const;
    SpinQueue& choose_variant(std::size_t mode);
    std::span<const std::size_t> allowed_variants(std::size_t mode);
    Word run_events(std::size_t mode, const SpinQueue::Spin& spin, Word factor);
    void run(std::size_t entry, Effects& effects);
    [[noreturn]] static void fail(std::size_t instruction, const Effects& effects);
    void give_awards(std::size_t mode, const SpinQueue::Spin& spin, SpinQueue& queue, Word factor);
    void start(const AwardDigit& award, Word spins, Word factor, ModeState& by, SpinQueue& queue);
    Word play_bonus(std::size_t index);
    void allow_spins(std::size_t mode, Word spins);
    Part& reach(std::size_t part, Word plays);

    const RoundTables& tables_;
    const Control& control_;
    std::size_t paid_counters_;
    std::vector<ModeState> modes_;
    std::vector<WeightedChoice> draws_;
    std::vector<WeightedChoice> bonuses_;
    Random choices_{0, 0};

    // Of this round.
    RoundCounter* counter_ = nullptr;
    Director* director_ = nullptr;
    std::vector<Feature> features_;
    std::vector<std::pair<std::size_t, Number>> given_;  // Counters with the values of `start`.
    std::vector<std::unique_ptr<Lasting>> triggers_;     // It never shrinks.
    std::size_t triggers_used_ = 0;
    std::vector<Part> parts_;
    std::vector<std::size_t> reached_;  // The first `reached_size_` are the parts that have plays.
    std::size_t reached_size_ = 0;
    Word spins_awarded_ = 0;
    bool paid_event_happened_ = false;

    // Of this feature, and of this spin.
    Lasting fresh_;  // For a feature that starts with nothing held.
    Lasting* lasting_ = &fresh_;
    std::vector<Word> event_awards_;  // By the variant's awards.
    bool has_event_awards_ = false;
    std::vector<std::size_t> allowed_;  // The first few are the variants whose conditions hold.
    std::vector<Word> unpicked_;
};

}  // namespace pyprobe::slots::simulation
