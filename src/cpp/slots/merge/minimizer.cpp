#include "slots/merge/minimizer.hpp"

namespace pyprobe::slots::merge {

Minimizer::Minimizer(std::size_t layers, const PlanContext& context)
    : context_(context), tracks_{std::vector<Layer>(layers), {}}, futures_(layers) {}

void Minimizer::add(const Tracks& tracks, const std::vector<Fields>& placings) {
    // Placings that read the same fields from a layer on share that layer's images.
    std::vector<Images> next(1);
    std::vector<std::size_t> suffixes(placings.size(), 0);
    for (std::size_t layer = tracks.layers.size(); layer-- > 0;) {
        const Layer& from = tracks.layers[layer];
        std::vector<Images> images;
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> seen;
        for (std::size_t placing = 0; placing < placings.size(); ++placing) {
            const std::size_t field = placings[placing][layer];
            const auto [found, fresh] = seen.try_emplace({suffixes[placing], field}, images.size());
            if (fresh) {
                Images& made = images.emplace_back();
                for (std::size_t node = 0; node < from.nodes.size(); ++node) {
                    made.push_back(image_of(from, node, next[suffixes[placing]], layer, field));
                }
            }
            suffixes[placing] = found->second;
        }
        next = std::move(images);
    }
    for (const std::size_t suffix : suffixes) {
        tracks_.gain += tracks.gain;
        for (const Word root : tracks.roots) {
            const Image& image = next[suffix][copied::node(root)];
            tracks_.gain += image.sure * copied::copies(root);
            if (image.entry != 0) {
                tracks_.roots.push_back(copied::times(image.entry, copied::copies(root)));
            }
        }
    }
}

Tracks Minimizer::finish() {
    copied::normalize(tracks_.roots);
    return std::move(tracks_);
}

Minimizer::Image Minimizer::image_of(const Layer& from, std::size_t node, const Images& next,
                                     std::size_t layer, std::size_t field) {
    context_.control.check();
    // The future, spelled out: the field, then for letter 0 and each letter that differs from it
    // the letter, the number of children, the gain and the children.
    future_.assign(1, field);
    std::size_t letters = from.nodes[node].letters;
    Word sure = 0;
    Word relevant = 0;
    for (std::size_t letter = 0; letter < letters; ++letter) {
        if (letter != 0 && from.same_as_blank(node, letter)) continue;
        const std::size_t start = future_.size();
        future_.insert(future_.end(), {letter, 0, 0});
        Word gain = from.gain_on(node, letter);
        for (const Word child : from.children_on(node, letter)) {
            const Image& image = next[copied::node(child)];
            gain += image.sure * copied::copies(child);
            if (image.entry != 0)
                future_.push_back(copied::times(image.entry, copied::copies(child)));
        }
        copied::normalize(future_, start + 3);
        if (letter == 0) sure = gain;
        future_[start + 1] = future_.size() - start - 3;
        future_[start + 2] = gain - sure;
        if (letter == 0) continue;
        const Words spelled(future_);
        if (std::ranges::equal(spelled.subspan(start + 1), spelled.subspan(2, future_[2] + 2))) {
            future_.resize(start);
        } else {
            relevant |= bit_for(letter);
        }
    }
    if (relevant == 0) {
        if (future_[2] == 0) return {sure, 0};
        future_[0] = field = 0;  // It passes this reel unread, so its field must not set it apart.
        letters = 1;
    }

    Layer& to = tracks_.layers[layer];
    const std::size_t number = futures_[layer].intern(future_);
    if (number == to.nodes.size()) {
        bytes_ += (future_.size() * 2 + letters * 2) * sizeof(Word);
        if (number >= copied::kMaxNodes || bytes_ > context_.max_bytes) throw DoesNotFit();
        const auto children_at = [&](std::size_t at) {
            return Words(future_).subspan(at + 3, future_[at + 1]);
        };
        to.add_node(letters, relevant, children_at(1));
        for (std::size_t at = 4 + future_[2]; at < future_.size(); at += 3 + future_[at + 1]) {
            to.set_move(future_[at], future_[at + 2], children_at(at));
        }
    }
    return {sure, copied::make(field, number, 1)};
}

}  // namespace pyprobe::slots::merge
