"""Runs outside tools on a bundle: simulation, synthesis, and place and route."""

from curvesmith.flows.simulation import SimulatedRun, Simulation, simulate
from curvesmith.flows.synthesis import Synthesis, synthesise

__all__ = ["SimulatedRun", "Simulation", "Synthesis", "simulate", "synthesise"]
