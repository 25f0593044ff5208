// Coal on convex shapes, through the functors that it offers for repeated queries on one pair.
#pragma once
#include <coal/collision.h>
#include <coal/distance.h>
#include <coal/shape/convex.h>
#include <coal/shape/geometric_shapes.h>

#include "meshes.hpp"

inline std::shared_ptr<coal::CollisionGeometry> convex_shape(const nearmiss::Mesh& mesh) {
  const auto [x, y, z] = mesh.sizes;
  if (mesh.shape == "box") return std::make_shared<coal::Box>(x, y, z);
  if (mesh.shape == "sphere") return std::make_shared<coal::Sphere>(x);
  if (mesh.shape == "ellipsoid") return std::make_shared<coal::Ellipsoid>(x, y, z);
  if (mesh.shape == "capsule") return std::make_shared<coal::Capsule>(x, y);
  if (mesh.shape == "cylinder") return std::make_shared<coal::Cylinder>(x, y);
  if (mesh.shape == "cone") return std::make_shared<coal::Cone>(x, y);
  if (mesh.vertices.size() < 3) throw nearmiss::Unsupported("Coal's hulls need faces");
  auto points = std::make_shared<std::vector<coal::Vec3s>>();
  auto triangles = std::make_shared<std::vector<coal::Triangle>>();
  for (const auto& p : mesh.vertices) points->emplace_back(p[0], p[1], p[2]);
  for (const auto& t : mesh.triangles) triangles->emplace_back(t[0], t[1], t[2]);
  return std::make_shared<coal::Convex<coal::Triangle>>(points, points->size(), triangles, triangles->size());
}

class ConvexPair {
 public:
  explicit ConvexPair(const nearmiss::Scene& scene)
      : scene_(scene), a_(convex_shape(scene.a)), b_(convex_shape(scene.b)), collide_(a_.get(), b_.get()), distance_(a_.get(), b_.get()) {
    a_->computeLocalAABB(), b_->computeLocalAABB();
    const std::string& variant = scene.choice("variant");
    for (coal::QueryRequest* request : std::array<coal::QueryRequest*, 2>{&collision_, &request_}) {
      request->gjk_variant = variant == "polyak" ? coal::PolyakAcceleration : variant == "nesterov" ? coal::NesterovAcceleration : coal::DefaultGJK;
      request->gjk_tolerance = request->epa_tolerance = scene.number("gjk_tolerance");
      request->gjk_initial_guess = coal::BoundingVolumeGuess;
    }
    collision_.distance_upper_bound = collision_.security_margin = scene.query == "within" ? scene.margin : 0;
  }

  bool collide(std::size_t sample) {
    result_.clear();
    return collide_(coal::Transform3s(), placed(sample), collision_, result_) > 0;
  }

  std::tuple<double, nearmiss::Vec3, nearmiss::Vec3, nearmiss::Vec3> separation(std::size_t sample) {
    coal::DistanceResult result;
    distance_(coal::Transform3s(), placed(sample), request_, result);
    // Where its EPA fails, Coal has found an overlap but no depth, and gives the lowest number there is.
    if (result.min_distance < -1e300) return {0, {}, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    return {result.min_distance, vec3(result.normal), vec3(result.nearest_points[0]), vec3(result.nearest_points[1])};
  }

 private:
  coal::Transform3s placed(std::size_t sample) const { return {rotation(scene_.poses[sample]), translation(scene_.poses[sample])}; }

  const nearmiss::Scene& scene_;
  std::shared_ptr<coal::CollisionGeometry> a_, b_;
  coal::ComputeCollision collide_;
  coal::ComputeDistance distance_;
  coal::CollisionRequest collision_{coal::NO_REQUEST, 1};
  coal::CollisionResult result_;
  coal::DistanceRequest request_;
};

inline void answer_convex(nearmiss::Plugin& plugin) {
  plugin.choice("variant", "plain", "plain,polyak,nesterov", "The momentum of GJK on convex shapes").only("separation overlap within");
  auto with = [](auto ask) {
    return [ask](const nearmiss::Scene& scene) {
      if (scene.a.shape.empty()) throw nearmiss::Unsupported("Coal is asked this only of convex shapes");
      return [ask, pair = std::make_shared<ConvexPair>(scene)](std::size_t sample) { return ((*pair).*ask)(sample); };
    };
  };
  plugin.answer("separation", "approximate", with(&ConvexPair::separation));
  for (const char* query : {"overlap", "within"}) plugin.answer(query, "approximate", with(&ConvexPair::collide));
}
