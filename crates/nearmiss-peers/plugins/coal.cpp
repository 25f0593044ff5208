// Coal as a plug-in.
//
// On `rss` and `aabb`, coal::collide copies both models, moves their vertices and builds the trees again, and so does
// coal::distance on `aabb`. Coal's oriented traversal nodes take the pose and leave the trees alone, so they serve here.
#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>
#include <coal/internal/traversal_node_setup.h>
#include <coal/internal/traversal_recurse.h>

#include "coal_convex.hpp"
#include "meshes.hpp"

namespace {

template <class Volume>
struct DistanceNode : coal::MeshDistanceTraversalNode<Volume, 0> {};

// Coal's own bound for two boxes applies the pose to the wrong one.
template <>
struct DistanceNode<coal::AABB> : coal::MeshDistanceTraversalNode<coal::AABB, 0> {
  double BVDistanceLowerBound(unsigned i, unsigned j) const override {
    return box_distance(RT.R, RT.T, model1->getBV(i).bv, model2->getBV(j).bv);
  }
};

template <class Volume>
class TreesOf : public Trees {
 public:
  explicit TreesOf(const nearmiss::Scene& scene) : scene_(scene) {
    fill<coal::Triangle>(a_, scene.a), fill<coal::Triangle>(b_, scene.b);
    collision_.gjk_tolerance = scene.number("gjk_tolerance");
    collision_.security_margin = scene.number("security_margin");
    collision_.collision_distance_threshold = scene.number("collision_distance_threshold");
    collision_.break_distance = scene.number("break_distance");
    allow_errors(request_, scene);
  }

  void update() override { refit(a_, scene_.a), refit(b_, scene_.b); }

  const std::vector<nearmiss::Pair>& collide(std::size_t sample, std::size_t most) override {
    collision_.num_max_contacts = most;
    result_.clear();
    coal::MeshCollisionTraversalNode<Volume, 0> node(collision_);
    coal::initialize(node, a_, coal::Transform3s(), b_, placed(sample), result_);
    double squared_bound = 0;
    coal::collisionRecurse(&node, 0, 0, nullptr, squared_bound);
    pairs_.clear();
    for (const auto& contact : result_.getContacts())
      pairs_.push_back({static_cast<std::uint32_t>(contact.b1), static_cast<std::uint32_t>(contact.b2)});
    return pairs_;
  }

  Witness distance(std::size_t sample) override {
    coal::DistanceResult result;
    DistanceNode<Volume> node;
    coal::initialize(node, a_, coal::Transform3s(), b_, placed(sample), request_, result);
    node.rel_err = request_.rel_err, node.abs_err = request_.abs_err;
    node.preprocess();
    coal::distanceRecurse(&node, 0, 0, nullptr);
    return witness(result);
  }

 private:
  coal::Transform3s placed(std::size_t sample) const {
    return coal::Transform3s(rotation(scene_.poses[sample]), translation(scene_.poses[sample]));
  }

  const nearmiss::Scene& scene_;
  coal::BVHModel<Volume> a_, b_;
  coal::CollisionRequest collision_{coal::NO_REQUEST, 1};
  coal::DistanceRequest request_;
  coal::CollisionResult result_;
  std::vector<nearmiss::Pair> pairs_;
};

std::shared_ptr<Trees> build(const nearmiss::Scene& scene) {
  const std::string volume = volume_of(scene);
  if (volume == "obbrss") return std::make_shared<TreesOf<coal::OBBRSS>>(scene);
  if (volume == "rss") return std::make_shared<TreesOf<coal::RSS>>(scene);
  if (volume == "kios") return std::make_shared<TreesOf<coal::kIOS>>(scene);
  if (volume == "aabb") return std::make_shared<TreesOf<coal::AABB>>(scene);
  if (scene.query == "distance") throw nearmiss::Unsupported("Coal has no distance on obb; use obbrss, rss, kios or aabb");
  return std::make_shared<TreesOf<coal::OBB>>(scene);
}

}  // namespace

int main() {
  nearmiss::Plugin plugin("", COAL_VERSION);
  const coal::CollisionRequest usual;
  plugin.choice("volume", "auto", "auto,obbrss,obb,rss,kios,aabb", "The bounding volume; auto is obb, or rss for a distance");
  plugin.only("intersect pairs distance");
  plugin.number("gjk_tolerance", usual.gjk_tolerance, 1e-300, 1, "GJK takes shapes this close for touching, in their own unit. It is EPA's tolerance too");
  plugin.only("intersect pairs separation overlap within");
  plugin.number("security_margin", usual.security_margin, -1e30, 1e30, "Triangles this close collide, in the mesh's own unit");
  plugin.only("intersect pairs");
  plugin.number("collision_distance_threshold", usual.collision_distance_threshold, 0, 1e30, "What is added to that margin for rounding");
  plugin.only("intersect pairs");
  plugin.number("break_distance", usual.break_distance, 0, 1e30, "Volumes this close are opened, in the mesh's own unit");
  plugin.only("intersect pairs");
  plugin.number("rel_err", 0, 0, 1, "The relative error that a distance may have").only("distance");
  plugin.number("abs_err", 0, 0, 1e30, "The error that a distance may have, in the mesh's own unit").only("distance");
  answer_with(plugin, build);
  answer_convex(plugin.scenes("pair convex"));
  return plugin.serve();
}
