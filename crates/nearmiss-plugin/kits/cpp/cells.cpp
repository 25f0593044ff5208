// A plug-in to start from. Build it with: c++ -std=c++17 -O2 cells.cpp -o cells
#include <set>

#include "nearmiss.hpp"

using Cell = std::array<double, 3>;

static Cell cell(const nearmiss::Vec3& p, double side) {
  return {std::floor(p[0] / side), std::floor(p[1] / side), std::floor(p[2] / side)};
}

// Does all that does not depend on the pose, and returns the function that answers one sample.
static auto build(const nearmiss::Scene& scene) {
  const auto [min, max] = scene.a.bounds();
  const double side = std::max({max[0] - min[0], max[1] - min[1], max[2] - min[2]}) / scene.integer("resolution");
  if (side == 0) throw nearmiss::Unsupported("mesh A is a point");
  std::set<Cell> marked;
  for (std::size_t triangle = 0; triangle < scene.a.triangles.size(); ++triangle) {
    const nearmiss::Box box = scene.a.bounds(triangle);
    const Cell low = cell(box.min, side), high = cell(box.max, side);
    for (int x = 0; x <= high[0] - low[0]; ++x)
      for (int y = 0; y <= high[1] - low[1]; ++y)
        for (int z = 0; z <= high[2] - low[2]; ++z) marked.insert({low[0] + x, low[1] + y, low[2] + z});
  }
  return [&scene, side, marked = std::move(marked)](std::size_t sample, auto& counts) {
    for (const nearmiss::Vec3& vertex : scene.b.vertices) {
      counts.volume_tests += 1;
      if (marked.count(cell(scene.poses[sample].apply(vertex), side))) return true;
    }
    return false;
  };
}

int main() {
  nearmiss::Plugin plugin("B's vertices against the cells that A's triangles reach", "1.0");
  plugin.integer("resolution", 16, 1, 512, "Cells along A's longest side");
  plugin.answer("intersect", "approximate", build);
  return plugin.serve();
}
