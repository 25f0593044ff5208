//! `wide` on robots. All its work is done by `nearmiss_collide::kernels::robot`.

use nearmiss_collide::kernels::robot::{Robot, Workspace};
use nearmiss_core::problems::robot::{At, Collision, Task};
use nearmiss_core::{PathBackend, Probe, RobotBackend, Unsupported};
use nearmiss_geometry::robot::{Clearance, Obstacle};

use crate::hierarchy::wide::Wide;

/// One robot in each of some settings.
pub(crate) struct Placed(pub(super) Vec<Robot>);

impl Placed {
    pub(super) fn new(robot: &Robot, settings: &[Vec<Obstacle>]) -> Self {
        let among = |obstacles: &Vec<Obstacle>| {
            let mut robot = robot.clone();
            obstacles.iter().for_each(|obstacle| _ = robot.add(obstacle));
            robot.prepare();
            robot
        };
        Self(settings.iter().map(among).collect())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let own = self.0.iter().map(|robot| size_of::<Robot>() + robot.memory_bytes()[1]);
        self.0[0].memory_bytes()[0] + own.sum::<usize>()
    }
}

impl RobotBackend for Wide {
    type Model = Placed;
    type Scratch = Workspace;

    fn build(&self, Task { cell, .. }: Task) -> Result<Placed, Unsupported> {
        Ok(Placed::new(&Robot::new(&cell.robot), &cell.settings))
    }

    fn memory_bytes(&self, model: &Placed) -> usize {
        model.memory_bytes()
    }

    fn within(
        &self,
        model: &Placed,
        (values, setting): At,
        margin: f64,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Collision {
        space.within(&model.0[setting], values, margin, probe).into()
    }

    fn clearance(
        &self,
        model: &Placed,
        (values, setting): At,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Clearance {
        space.clearance(&model.0[setting], values, probe)
    }
}

impl PathBackend for Wide {
    type Model = Placed;
    type Scratch = Workspace;

    fn build(&self, task: Task) -> Result<Placed, Unsupported> {
        RobotBackend::build(self, task)
    }

    fn memory_bytes(&self, model: &Placed) -> usize {
        model.memory_bytes()
    }

    fn path_collides(
        &self,
        model: &Placed,
        (ends, setting): ([&[f64]; 2], usize),
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Collision {
        space.path_collides(&model.0[setting], ends, probe).into()
    }
}
