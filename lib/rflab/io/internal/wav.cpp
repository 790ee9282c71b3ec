#include <sndfile.h>

#include <cmath>
#include <cstring>

#include "rflab/io/internal/data_formats.hpp"

namespace rflab {
namespace {

using Sound = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// libsndfile reads what is left of a truncated file, so ask how long the samples were meant to be.
bool is_truncated(SNDFILE* sound, const Path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  if (bytes.size() >= 36 &&
      bytes.substr(12, 4) == "ds64") {  // RF64 has its sizes in this first chunk
    std::uint64_t data_bytes = 0;
    std::memcpy(&data_bytes, &bytes[28], sizeof(data_bytes));
    return data_bytes > bytes.size() - std::min(bytes.size(), bytes.find("data", 36) + 8);
  }
  SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(sound, &chunk);
  constexpr unsigned unknown = 0x7fff'0000;  // a program that writes to a pipe puts this or more
  return found != nullptr && sf_get_chunk_size(found, &chunk) == 0 && chunk.datalen < unknown &&
         chunk.datalen > bytes.size() - std::min(bytes.size(), bytes.find("data", 12) + 8);
}

}  // namespace

Data read_wav(const DataLocation& location, bool transpose) {
  const Path& path = location.file;
  SF_INFO info{};
  const Sound sound(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (!sound) refuse("cannot read it as sound: {}", sf_strerror(nullptr));
  require(!is_truncated(sound.get(), path), "the file is truncated");
  const int type = info.format & SF_FORMAT_SUBMASK;
  const bool is_single = type != SF_FORMAT_DOUBLE && type != SF_FORMAT_PCM_32;
  Data data =
      new_data({static_cast<size_t>(info.frames), static_cast<size_t>(info.channels)}, is_single);
  const sf_count_t frames =
      is_single ? sf_readf_float(sound.get(), std::get<MatrixF>(data.values).data(), info.frames)
                : sf_readf_double(sound.get(), std::get<Matrix>(data.values).data(), info.frames);
  require(frames == info.frames, "the file is truncated or damaged");
  data.sample_rate = info.samplerate;
  if (transpose) reverse_axes(data);
  return data;
}

void write_wav(const AtomicFileWriter& file, const MatrixF& samples, double sample_rate) {
  const auto [frames, channels] = samples.shape();
  SF_INFO info{.samplerate = static_cast<int>(sample_rate),
               .channels = static_cast<int>(channels),
               .format = (samples.size() < 2'000'000'000 ? SF_FORMAT_WAV : SF_FORMAT_RF64) |
                         SF_FORMAT_PCM_16};
  Sound sound(sf_open(file.temporary().c_str(), SFM_WRITE, &info), sf_close);
  const auto expect = [&](bool success) {
    if (!success)
      refuse("{}: cannot write it: {}", file.destination().string(), sf_strerror(sound.get()));
  };
  expect(sound != nullptr);
  std::vector<double> peaks(channels, 1e-300), block;
  for (size_t i = 0; i < frames; ++i) {
    for (size_t j = 0; j < channels; ++j) peaks[j] = std::fmax(peaks[j], std::abs(samples(i, j)));
  }
  for (size_t i = 0; i < frames; ++i) {
    for (size_t j = 0; j < channels; ++j)
      block.push_back(std::isnan(samples(i, j)) ? 0 : 0.9 * samples(i, j) / peaks[j]);
    if (block.size() < 65'536 && i + 1 < frames) continue;
    expect(sf_write_double(sound.get(), block.data(), std::ssize(block)) == std::ssize(block));
    block.clear();
  }
  expect(sf_close(sound.release()) == 0);
}

}  // namespace rflab
