#include "photographs.hpp"

#include "rflab/image/read.hpp"

namespace rflab {
namespace {

const Registered<InputKind> images_only{{"images", is_image_name}};

std::vector<Image> read_images(Workspace& /*own*/, const std::vector<Path>& files) {
  std::vector<Image> images;
  images.reserve(files.size());
  for (const Path& file : files) images.push_back(read_image(file));
  return images;
}

}  // namespace

std::vector<Path> scene_files(const Workspace& workspace, const std::string& folder) {
  std::vector<Path> files = workspace.files(folder);
  Random(workspace.seed(), "scenes of " + folder).shuffle(std::span(files));
  files.resize(std::min<size_t>(files.size(), folder == "test/" ? 4 : 9));
  std::ranges::sort(files);
  return files;
}

const std::vector<Image>& photographs(const Workspace& workspace, const std::string& folder) {
  return workspace.artefact("scenes", scene_files(workspace, folder), read_images);
}

const std::vector<Image>& scene_pool(const Workspace& workspace, const std::string& folder) {
  return workspace.shared("images", workspace.files(folder), read_images);
}

const std::string& photograph_of_seed(const Workspace& workspace) {
  const size_t count = photograph_names.size();
  return photograph_names[(workspace.seed() + count - 1) % count];
}

const Image& photograph(const Workspace& workspace, const std::string& name) {
  return workspace.shared("images", workspace.files(name), read_images).front();
}

}  // namespace rflab
