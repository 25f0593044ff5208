"""A sweep of a voxel grid's resolution, analysed with pandas. It writes runs/voxel-sweep."""

import nearmiss

EXPERIMENT = {
    "name": "voxel-sweep",
    "query": "intersect",
    "scenes": {
        "a": {"shape": "torus-knot", "triangles": [500, 4000]},
        "poses": {"gaps": [0.1, 0.03, 0.01, -0.01], "count": 25},
    },
    "backends": ["wide", {"voxel": {"resolution": [16, 32, 64]}}],
}


def main() -> None:
    run = nearmiss.run(EXPERIMENT, overwrite=True)

    summary = run.summary.to_pandas()
    voxels = summary[summary["backend"] == "voxel"]
    print(voxels.pivot(index="params.resolution", columns="scene.a.triangles", values=["mean_us", "error_rate"]))

    answers = run.answers().to_pandas()
    print("The share of right answers, by gap:")
    print(answers.pivot_table(index="label", columns="gap", values="correct"))
    print("The report is", run.report)


if __name__ == "__main__":
    main()
