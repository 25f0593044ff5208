// libccd as a plug-in. It has no shapes of its own, so the support functions are these. A hull's climbs along its edges.
#include <ccd/ccd.h>

#include <cmath>
#include <set>

#include "nearmiss.hpp"

namespace {
using nearmiss::Vec3;

double dot(const Vec3& p, const Vec3& q) { return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]; }

Vec3 stretched(const Vec3& v, double length) {
  const double factor = dot(v, v) > 0 ? length / std::sqrt(dot(v, v)) : 0;
  return {v[0] * factor, v[1] * factor, v[2] * factor};
}

class Shape {
 public:
  explicit Shape(const nearmiss::Mesh& mesh) : mesh_(mesh), neighbours_(mesh.vertices.size()) {
    const std::vector<std::string> names{"hull", "box", "sphere", "ellipsoid", "capsule", "cylinder", "cone"};
    kind_ = static_cast<Kind>(std::find(names.begin(), names.end(), mesh.shape) - names.begin());
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const auto& t : mesh.triangles)
      for (int i = 0; i < 3; ++i) edges.insert({t[i], t[(i + 1) % 3]});
    for (const auto& [from, to] : edges) neighbours_[from].push_back(to);
    for (const auto& p : mesh.vertices)
      for (int i = 0; i < 3; ++i) centre_[i] += p[i] / static_cast<double>(mesh.vertices.size());
  }

  // Without a pose, it stays in its own frame.
  const Shape* at(const nearmiss::Pose* pose) { return pose_ = pose, last_ = 0, this; }

  static void support(const void* shape, const ccd_vec3_t* direction, ccd_vec3_t* point) {
    const Shape& self = *static_cast<const Shape*>(shape);
    Vec3 own{direction->v[0], direction->v[1], direction->v[2]};
    if (const auto* pose = self.pose_)
      for (int i = 0; i < 3; ++i)
        own[i] = pose->rotation[0][i] * direction->v[0] + pose->rotation[1][i] * direction->v[1] + pose->rotation[2][i] * direction->v[2];
    self.give(self.extreme(own), point);
  }

  static void centre(const void* shape, ccd_vec3_t* point) {
    const Shape& self = *static_cast<const Shape*>(shape);
    self.give(self.centre_, point);
  }

 private:
  enum Kind { hull, box, sphere, ellipsoid, capsule, cylinder, cone };

  void give(const Vec3& own, ccd_vec3_t* point) const {
    const Vec3 p = pose_ ? pose_->apply(own) : own;
    ccdVec3Set(point, p[0], p[1], p[2]);
  }

  Vec3 extreme(const Vec3& d) const {
    const auto [x, y, z] = mesh_.sizes;
    if (kind_ == hull) return climb(d);
    if (kind_ == box) return {std::copysign(x / 2, d[0]), std::copysign(y / 2, d[1]), std::copysign(z / 2, d[2])};
    if (kind_ == ellipsoid) {
      const Vec3 u = stretched({x * d[0], y * d[1], z * d[2]}, 1);
      return {x * u[0], y * u[1], z * u[2]};
    }
    Vec3 p = stretched({d[0], d[1], kind_ == sphere || kind_ == capsule ? d[2] : 0}, x);
    p[2] += kind_ == cone ? -y / 2 : std::copysign(y / 2, d[2]);
    return kind_ == cone && d[2] * y / 2 > dot(p, d) ? Vec3{0, 0, y / 2} : p;
  }

  Vec3 climb(const Vec3& d) const {
    double height = dot(mesh_.vertices[last_], d);
    for (std::uint32_t from = ~0u; from != last_;)
      for (std::uint32_t next : neighbours_[from = last_])
        if (const double other = dot(mesh_.vertices[next], d); other > height) height = other, last_ = next;
    return mesh_.vertices[last_];
  }

  const nearmiss::Mesh& mesh_;
  Kind kind_;
  std::vector<std::vector<std::uint32_t>> neighbours_;
  Vec3 centre_{};
  const nearmiss::Pose* pose_ = nullptr;
  mutable std::uint32_t last_ = 0;
};

auto build(const nearmiss::Scene& scene) {
  ccd_t ccd;
  CCD_INIT(&ccd);
  ccd.support1 = ccd.support2 = Shape::support;
  ccd.center1 = ccd.center2 = Shape::centre;
  ccd.max_iterations = scene.integer("max_iterations");
  ccd.mpr_tolerance = scene.number("mpr_tolerance");
  const auto intersect = scene.choice("method") == "mpr" ? ccdMPRIntersect : ccdGJKIntersect;
  return [&scene, ccd, intersect, a = Shape(scene.a), b = Shape(scene.b)](std::size_t sample) mutable {
    return intersect(a.at(nullptr), b.at(&scene.poses[sample]), &ccd) != 0;
  };
}
}  // namespace

int main() {
  nearmiss::Plugin plugin("", "2");
  plugin.scenes("convex").choice("method", "gjk", "gjk,mpr", "The algorithm");
  plugin.number("mpr_tolerance", 1e-4, 1e-300, 1e30, "MPR stops this close to the surface, in the shapes' own unit");
  plugin.integer("max_iterations", 128, 1, 1000000, "The most steps of GJK, which libccd itself does not limit");
  // It has no distance, and so no separation.
  plugin.answer("overlap", "approximate", build);
  return plugin.serve();
}
