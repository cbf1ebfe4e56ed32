#include "slots/simulation/round_player.hpp"

#include <numeric>

#include "slots/simulation/interpreter.hpp"
#include "slots/simulation/simulate.hpp"

namespace pyprobe::slots::simulation {

namespace {

// The distance between the streams of variants that have conditions.
constexpr Word kVariantsApart = Word{1} << 48;

Number to_number(Word credits) {
    if (credits > kMaxCredits) throw Fault(Fault::Kind::kCredits);
    return static_cast<Number>(credits);
}

}  // namespace

std::size_t draw_variant(const Mode& mode, std::span<const std::size_t> allowed, Random& choices) {
    if (allowed.size() == 1) return allowed[0];
    Word total = 0;
    for (const std::size_t variant : allowed) total += mode.variants[variant].weight;
    auto chosen = allowed.begin();
    for (Word ticket = choices.below(total); ticket >= mode.variants[*chosen].weight; ++chosen) {
        ticket -= mode.variants[*chosen].weight;
    }
    return *chosen;
}

// What a program does beyond its registers, during one spin.
struct RoundPlayer::Effects {
    Number draw(const Draw<Number>& chances) { return chances(player.choices_); }

    void set_left(Word left) {
        const Word room = state.mode.max_spins - static_cast<Word>(state.registers[kPlayed]);
        state.registers[kLeft] = static_cast<Number>(std::min({left, room, kMaxCredits}));
    }

    // Spins that the wins award to their own mode lengthen the feature at once.
    void retrigger(const Variant& variant, Word code) {
        if (code == 0 || !variant.own_spins) return;
        set_left(static_cast<Word>(state.registers[kLeft]) + variant.own_spins->number_in(code));
    }

    void award(std::size_t index, Word number) {
        player.event_awards_[index] = capped_sum(player.event_awards_[index], number);
        player.has_event_awards_ = true;
    }

    void happen(std::size_t index, Number change) {
        Part& part = player.reach(index, 1);
        Word& total = change < 0 ? part.lost : part.gained;
        const Word size = capped_product(static_cast<Word>(std::abs(change)), scale);
        total = capped_sum(total, size);
        if (player.director_ != nullptr) player.director_->happened(index, size, change < 0);
    }

    void allow(std::size_t variant) { player.allowed_[allowed++] = variant; }

    RoundPlayer& player;
    std::size_t mode;
    ModeState& state;
    Word scale;  // From `win` to the round's unit.
    std::size_t allowed = 0;
};

RoundPlayer::ModeState::ModeState(const Mode& rules, const std::deque<ReelSet>& reel_sets,
                                  const Control& control)
    : mode(rules), registers(mode.program.registers) {
    const std::span variants(mode.variants);
    const std::size_t each = mode.conditions ? 1 : variants.size();
    for (std::size_t first = 0; first < variants.size(); first += each) {
        queues.push_back(std::make_unique<SpinQueue>(variants.subspan(first, each),
                                                     mode.hold.has_value(), reel_sets, control));
    }
    if (mode.hold) holder.emplace(*mode.hold, reel_sets[variants[0].screens].reels.size());
}

RoundPlayer::RoundPlayer(const RoundTables& tables, const std::deque<ReelSet>& reel_sets,
                         const Control& control)
    : tables_(tables),
      control_(control),
      paid_counters_(tables.modes[kPaid].counters.size()),
      draws_(tables.draws.begin(), tables.draws.end()),
      parts_(tables.parts),
      reached_(tables.parts + 1),
      event_awards_(tables.triggers) {
    modes_.reserve(tables.modes.size());
    for (const Mode& mode : tables.modes) {
        modes_.emplace_back(mode, reel_sets, control);
        allowed_.resize(std::max(allowed_.size(), mode.variants.size()));
    }
    for (const Bonus& bonus : tables.bonuses) bonuses_.emplace_back(bonus.prizes);
}

void RoundPlayer::start_block(Word seed, Word block) {
    Word stream = block * kBlockStreams;
    choices_ = Random(seed, stream);
    for (ModeState& state : modes_) {
        Word own = ++stream;
        for (const auto& queue : state.queues) {
            queue->restart(seed, own += state.mode.conditions ? kVariantsApart : 0);
        }
    }
    ModeState& paid = modes_[kPaid];
    paid.registers[kPlayed] = 1;
    for (std::size_t index = 0; index < paid_counters_; ++index) {
        paid.registers[kFirstCounter + index] = paid.mode.counters[index](choices_);
    }
}

PYPROBE_HOT_LOOP Word RoundPlayer::play_round(RoundCounter& counter) {
    counter_ = &counter;
    spins_awarded_ = 0;
    const Word credits = play_spin(kPaid, tables_.plain_factor);
    counter.sums.hits += credits != 0;
    paid_event_happened_ = reached_size_ != 0;
    // The paid spin is in every round, so it is not listed among the parts reached.
    Word win = capped_sum(std::exchange(parts_[kPaid].gained, 0),
                          capped_product(credits, tables_.plain_factor));
    counter.count_part(kPaid, win, 0, 1);
    if (!features_.empty()) play_features();
    for (const std::size_t index : std::span(reached_).first(std::exchange(reached_size_, 0))) {
        Part& part = parts_[index];
        if (index < modes_.size()) win = capped_sum(win, part.gained);
        counter.count_part(index, part.gained, part.lost, part.plays);
        part = {};
    }
    if (win > kMaxCredits) throw Fault(Fault::Kind::kCredits);
    counter.count_win(win, 1);
    return win;
}

Word RoundPlayer::play_directed(RoundCounter& counter, Director& director) {
    director_ = &director;
    const Word win = play_round(counter);
    director_ = nullptr;
    return win;
}

void RoundPlayer::play_rounds(RoundCounter& counter, Word rounds) {
    for (; rounds > 0; --rounds) play_round(counter);
}

PYPROBE_HOT_LOOP void RoundPlayer::play_alone(const Piece& piece, RoundCounter& counter,
                                              PieceOutcome& outcome) {
    counter_ = &counter;
    spins_awarded_ = 0;
    outcome.modes.clear();
    outcome.started.clear();
    if (outcome.controls) modes_[piece.mode].controls = &outcome.controls.emplace();
    if (piece.spins == 0) {
        Number& left = modes_[piece.mode].registers[kLeft] = 0;
        const Word win = capped_product(play_spin(piece.mode, piece.factor), piece.factor);
        Part& part = reach(piece.mode, 1);
        part.gained = capped_sum(part.gained, win);
        if (left > 0)
            outcome.started.push_back({piece.mode, static_cast<Word>(left), piece.factor});
    } else {
        allow_spins(piece.mode, piece.spins);
        play_feature({piece.mode, piece.spins, piece.factor, 0, 0, 0});
    }
    for (std::size_t next = 0; next != features_.size();) {
        const Feature feature = features_[next++];
        const std::optional<Hold>& hold = tables_.modes[feature.mode].hold;
        if (feature.first_given != feature.end_given || (hold && hold->from_trigger)) {
            play_feature(feature);
        } else {
            outcome.started.push_back({feature.mode, feature.spins, feature.factor});
        }
    }
    modes_[piece.mode].controls = nullptr;
    features_.clear();
    given_.clear();
    triggers_used_ = 0;
    for (const std::size_t index : std::span(reached_).first(std::exchange(reached_size_, 0))) {
        const Part part = std::exchange(parts_[index], {});
        if (index < modes_.size()) outcome.modes.push_back({index, part.gained, part.plays});
    }
}

// A feature may start others, which join the end of the list.
PYPROBE_HOT_LOOP void RoundPlayer::play_features() {
    for (std::size_t next = 0; next != features_.size();) play_feature(Feature(features_[next++]));
    features_.clear();
    given_.clear();
    triggers_used_ = 0;
}

inline void RoundPlayer::play_feature(const Feature& feature) {
    ModeState& state = modes_[feature.mode];
    const Mode& mode = state.mode;
    Number* const registers = state.registers.data();
    for (std::size_t index = 0, given = feature.first_given; index < mode.counters.size();
         ++index) {
        const bool is_given = given < feature.end_given && given_[given].first == index;
        registers[kFirstCounter + index] =
            is_given ? given_[given++].second : mode.counters[index](choices_);
    }
    const bool from_trigger = mode.hold && mode.hold->from_trigger;
    lasting_ = from_trigger ? triggers_[feature.trigger].get() : &fresh_;
    lasting_->levels.clear();
    lasting_->hold = mode.hold ? &*mode.hold : nullptr;
    if (!from_trigger) fresh_.held.has_values = false;
    if (mode.hold && !from_trigger) {
        for (HeldReel& reel : fresh_.held.reels) reel.whole = reel.as_landed = 0;
    }

    Word credits = 0;
    registers[kPlayed] = 0;
    for (registers[kLeft] = static_cast<Number>(feature.spins); registers[kLeft] > 0;) {
        const Number left = --registers[kLeft];
        ++registers[kPlayed];
        credits = capped_sum(credits, play_spin(feature.mode, feature.factor));
        if (registers[kLeft] > left) {
            allow_spins(feature.mode, static_cast<Word>(registers[kLeft] - left));
        }
    }
    Part& part = reach(feature.mode, static_cast<Word>(registers[kPlayed]));
    part.gained = capped_sum(part.gained, capped_product(credits, feature.factor));
}

// Returns the spin's own credits, before the factor.
inline Word RoundPlayer::play_spin(std::size_t mode, Word factor) {
    if (director_ != nullptr) [[unlikely]]
        return play_given_spin(mode, factor);
    ModeState& state = modes_[mode];
    SpinQueue& queue = state.mode.conditions ? choose_variant(mode) : *state.queues.front();
    return settle(mode, queue.take(*lasting_), queue, factor);
}

Word RoundPlayer::play_given_spin(std::size_t mode, Word factor) {
    ModeState& state = modes_[mode];
    const std::span all = std::span(allowed_).first(state.mode.variants.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    GivenSpin given =
        director_->next_spin(mode, state.mode.conditions ? allowed_variants(mode) : all, choices_);
    SpinQueue& queue = *state.queues[state.mode.conditions ? std::exchange(given.variant, 0) : 0];
    const Word credits =
        settle(mode, queue.take_given(given, *lasting_, *director_), queue, factor);
    director_->ended(capped_product(credits, factor), static_cast<Word>(state.registers[kLeft]));
    return credits;
}

inline Word RoundPlayer::settle(std::size_t mode, const SpinQueue::Spin& spin, SpinQueue& queue,
                                Word factor) {
    ModeState& state = modes_[mode];
    if (state.controls != nullptr) [[unlikely]]
        add_controls(state, spin);
    Word credits = spin.prize.credits;
    if (tables_.screens[spin.variant.screens].has_events) {
        credits = run_events(mode, spin, factor);
    } else {
        Effects{*this, mode, state, 0}.retrigger(spin.variant, spin.prize.awards);
    }
    if (spin.prize.awards != 0 || has_event_awards_) give_awards(mode, spin, queue, factor);
    if (state.holder && state.registers[kLeft] > 0) {
        state.holder->keep(queue.last_tiles(), lasting_->held);
    }
    return capped_product(credits, spin.variant.scale);
}

inline void RoundPlayer::add_controls(const ModeState& state, const SpinQueue::Spin& spin) const {
    const bool by_screen = tables_.screens[spin.variant.screens].by_screen;
    const Prize first = by_screen ? spin.records.links[spin.record].prize : spin.prize;
    const Word win =
        capped_product(capped_product(first.credits, spin.variant.win_scale), spin.variant.scale);
    const std::size_t used = std::min(Controls::kWeights, state.mode.counters.size() + 1);
    for (std::size_t index = 0; index < used; ++index) {
        const Number value = index == 0 ? 1 : state.registers[kFirstCounter + index - 1];
        const auto weight = static_cast<Word>(std::clamp<Number>(value, 0, Controls::kHeaviest));
        state.controls->wins[index] =
            capped_sum(state.controls->wins[index], capped_product(win, weight));
        state.controls->weights[index] += weight;
    }
}

SpinQueue& RoundPlayer::choose_variant(std::size_t mode) {
    return *modes_[mode].queues[draw_variant(modes_[mode].mode, allowed_variants(mode), choices_)];
}

inline std::span<const std::size_t> RoundPlayer::allowed_variants(std::size_t mode) {
    ModeState& state = modes_[mode];
    Effects effects{*this, mode, state, 0};
    run(state.mode.conditions.value_or(0), effects);
    if (effects.allowed == 0) fail(state.mode.conditions.value_or(0), effects);
    return std::span(allowed_).first(effects.allowed);
}

// Returns the last value of `win`.
inline Word RoundPlayer::run_events(std::size_t mode, const SpinQueue::Spin& spin, Word factor) {
    const auto& [variant, whole, records, first] = spin;
    ModeState& state = modes_[mode];
    Number* const registers = state.registers.data();
    Effects effects{*this, mode, state, capped_product(variant.scale, factor)};
    const auto show = [&, &kept = records](std::size_t record) {
        Number* const readings = registers + state.mode.program.first_reading;
        for (std::size_t index = 0; index < kept.readings_each; ++index) {
            readings[index] = kept.readings[record * kept.readings_each + index];
        }
    };
    Prize unseen = whole;
    Word win = 0;
    if (tables_.screens[variant.screens].by_screen) {
        registers[kCascades] = 0;
        for (std::size_t record = first;; ++registers[kCascades]) {
            const auto& [prize, next] = records.links[record];
            show(record);
            effects.retrigger(variant, prize.awards);
            registers[kWin] = to_number(capped_product(prize.credits, variant.win_scale));
            run(variant.screen_events, effects);
            win = capped_sum(win, static_cast<Word>(registers[kWin]));
            record = next;
            if (record == 0) break;
        }
        unseen = records.late[first];
    } else {
        registers[kCascades] = records.cascades[first];
        show(first);
    }
    effects.retrigger(variant, unseen.awards);
    registers[kWin] = to_number(capped_sum(win, capped_product(unseen.credits, variant.win_scale)));
    run(variant.spin_events, effects);
    return static_cast<Word>(registers[kWin]);
}

inline void RoundPlayer::run(std::size_t entry, Effects& effects) {
    const Program& program = effects.state.mode.program;
    const Instruction* const failed =
        simulation::run(program, entry, effects.state.registers.data(), effects);
    if (failed != nullptr) {
        fail(static_cast<std::size_t>(failed - program.instructions.data()), effects);
    }
}

PYPROBE_OUT_OF_LINE void RoundPlayer::fail(std::size_t instruction, const Effects& effects) {
    Fault fault(Fault::Kind::kFormula, effects.mode);
    fault.detail = instruction;
    fault.registers = effects.state.registers;
    throw fault;
}

PYPROBE_OUT_OF_LINE void RoundPlayer::give_awards(std::size_t mode, const SpinQueue::Spin& spin,
                                                  SpinQueue& queue, Word factor) {
    const auto pay_prize = [&](const AwardDigit& award, Word win, Word times) {
        for (Part* part : {&reach(award.part, times), &parts_[mode]}) {
            part->gained = capped_sum(part->gained, win);
        }
        if (director_ != nullptr) director_->won_prize(award.part, win);
    };
    has_event_awards_ = false;
    Word* by_events = event_awards_.data();
    for (const AwardDigit& award : spin.variant.awards) {
        const Word by_wins = spin.prize.awards != 0 ? award.number_in(spin.prize.awards) : 0;
        const Word number = capped_sum(by_wins, std::exchange(*by_events++, 0));
        if (number == 0) continue;
        if (mode == kPaid) ++counter_->sums.triggers[award.trigger];
        if (mode == kPaid && director_ != nullptr) director_->triggered(award.trigger);
        if (award.kind == AwardKind::kSpins) {
            start(award, number, factor, modes_[mode], queue);
        } else if (award.kind == AwardKind::kJackpot) {
            pay_prize(award, capped_product(award.scale, number), number);
        } else if (award.kind == AwardKind::kDraw) {
            for (Word time = 0; time < number; ++time) {
                const DrawOption& drawn =
                    tables_.draws[award.index][draws_[award.index].draw(choices_)];
                start(award, drawn.spins, drawn.factor, modes_[mode], queue);
            }
        } else {
            const Word scale = capped_product(award.scale, factor);
            for (Word time = 0; time < number; ++time) {
                pay_prize(award, capped_product(play_bonus(award.index), scale), 1);
            }
        }
    }
}

// Puts a feature at the end of the list, with what the spin last taken from `queue` hands on.
void RoundPlayer::start(const AwardDigit& award, Word spins, Word factor, ModeState& by,
                        SpinQueue& queue) {
    const ModeState& state = modes_[award.part];
    spins = std::min(spins, state.mode.max_spins);
    allow_spins(award.part, spins);
    const std::size_t first_given = given_.size();
    // The register after the one with the value says whether an event has given it.
    for (const auto& [counter, value] : award.starts) {
        if (std::exchange(by.registers[value + 1], 0) != 0) {
            given_.emplace_back(counter, by.registers[value]);
        }
    }
    if (spins == 0) return;
    if (director_ != nullptr) director_->started(award.part, spins, factor);
    features_.push_back({award.part, spins, factor, first_given, given_.size(), triggers_used_});
    if (state.holder && state.mode.hold && state.mode.hold->from_trigger) {
        if (triggers_used_ == triggers_.size()) triggers_.push_back(std::make_unique<Lasting>());
        state.holder->keep(queue.last_tiles(), triggers_[triggers_used_++]->held);
    }
}

Word RoundPlayer::play_bonus(std::size_t index) {
    control_.check();
    const Bonus& bonus = tables_.bonuses[index];
    Word left = bonuses_[index].tickets();
    if (!bonus.replace) {
        unpicked_.clear();
        for (const BonusPrize& prize : bonus.prizes) unpicked_.push_back(prize.weight);
    }
    Word credits = 0;
    for (std::size_t turn = 0; turn < bonus.count && left > 0; ++turn) {
        std::size_t entry = 0;
        if (bonus.replace) {
            entry = bonuses_[index].draw(choices_);
        } else {
            for (Word ticket = choices_.below(left--); ticket >= unpicked_[entry]; ++entry) {
                ticket -= unpicked_[entry];
            }
            --unpicked_[entry];
        }
        credits = capped_sum(credits, bonus.prizes[entry].credits);
        if (bonus.prizes[entry].stops) break;
    }
    return credits;
}

void RoundPlayer::allow_spins(std::size_t mode, Word spins) {
    spins_awarded_ = capped_sum(spins_awarded_, spins);
    if (spins_awarded_ > kMaxRoundSpins) throw Fault(Fault::Kind::kSpins, mode);
}

inline RoundPlayer::Part& RoundPlayer::reach(std::size_t part, Word plays) {
    PYPROBE_INVARIANT(plays > 0);
    reached_[reached_size_] = part;
    reached_size_ += parts_[part].plays == 0;
    parts_[part].plays += plays;
    return parts_[part];
}

}  // namespace pyprobe::slots::simulation
