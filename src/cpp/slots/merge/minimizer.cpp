#include "slots/merge/minimizer.hpp"

namespace pyprobe::slots::merge {

Minimizer::Minimizer(std::size_t layers, const Workshop& workshop)
    : workshop_(workshop), tracks_{std::vector<Layer>(layers), {}}, futures_(layers) {}

void Minimizer::add(const Tracks& tracks, const std::vector<Slots>& placings) {
    // Placings that read the same slots from a layer on share that layer's images.
    std::vector<Images> next(1);
    std::vector<std::size_t> suffixes(placings.size(), 0);
    for (std::size_t layer = tracks.layers.size(); layer-- > 0;) {
        const Layer& from = tracks.layers[layer];
        std::vector<Images> images;
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> seen;
        for (std::size_t placing = 0; placing < placings.size(); ++placing) {
            const std::size_t slot = placings[placing][layer];
            const auto [found, fresh] = seen.try_emplace({suffixes[placing], slot}, images.size());
            if (fresh) {
                Images& made = images.emplace_back();
                for (std::size_t node = 0; node < from.nodes.size(); ++node) {
                    made.push_back(image_of(from, node, next[suffixes[placing]], layer, slot));
                }
            }
            suffixes[placing] = found->second;
        }
        next = std::move(images);
    }
    for (const std::size_t suffix : suffixes) {
        tracks_.gain += tracks.gain;
        for (const Word root : tracks.roots) {
            const Image& image = next[suffix][held::node(root)];
            tracks_.gain += image.sure * held::copies(root);
            if (image.entry != 0) {
                tracks_.roots.push_back(held::times(image.entry, held::copies(root)));
            }
        }
    }
}

Tracks Minimizer::finish() {
    held::normalize(tracks_.roots);
    return std::move(tracks_);
}

Minimizer::Image Minimizer::image_of(const Layer& from, std::size_t node, const Images& next,
                                     std::size_t layer, std::size_t slot) {
    workshop_.control.check();
    // The future, spelled out: the slot, then for sign 0 and each sign that differs from it the
    // sign, the number of children, the gain and the children.
    future_.assign(1, slot);
    std::size_t signs = from.nodes[node].signs;
    Word sure = 0;
    Word heeded = 0;
    for (std::size_t sign = 0; sign < signs; ++sign) {
        if (sign != 0 && from.plainly_blank(node, sign)) continue;
        const std::size_t start = future_.size();
        future_.insert(future_.end(), {sign, 0, 0});
        Word gain = from.gain_on(node, sign);
        for (const Word child : from.children_on(node, sign)) {
            const Image& image = next[held::node(child)];
            gain += image.sure * held::copies(child);
            if (image.entry != 0) future_.push_back(held::times(image.entry, held::copies(child)));
        }
        held::normalize(future_, start + 3);
        if (sign == 0) sure = gain;
        future_[start + 1] = future_.size() - start - 3;
        future_[start + 2] = gain - sure;
        if (sign == 0) continue;
        const Words spelled(future_);
        if (std::ranges::equal(spelled.subspan(start + 1), spelled.subspan(2, future_[2] + 2))) {
            future_.resize(start);
        } else {
            heeded |= bit_for(sign);
        }
    }
    if (heeded == 0) {
        if (future_[2] == 0) return {sure, 0};
        future_[0] = slot = 0;  // It passes this reel unread, so its slot must not set it apart.
        signs = 1;
    }

    Layer& to = tracks_.layers[layer];
    const std::size_t number = futures_[layer].intern(future_);
    if (number == to.nodes.size()) {
        bytes_ += (future_.size() * 2 + signs * 2) * sizeof(Word);
        if (number >= held::kMaxNodes || bytes_ > workshop_.max_bytes) throw DoesNotFit();
        to.nodes.push_back({to.gains.size(), signs, heeded});
        for (std::size_t at = 1; at < future_.size(); at += 3 + future_[at + 1]) {
            if (at > 1) to.repeat_blank(future_[at]);
            to.add_move(future_[at + 2], Words(future_).subspan(at + 3, future_[at + 1]));
        }
        to.repeat_blank(signs);
    }
    return {sure, held::make(slot, number, 1)};
}

}  // namespace pyprobe::slots::merge
