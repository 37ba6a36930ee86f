"""Designs: what to build, from a preset or a TOML file, and the core that it resolves to."""

from curvesmith.design.core import Core, compile_design
from curvesmith.design.loading import load_design, presets
from curvesmith.design.model import Design

__all__ = ["Core", "Design", "compile_design", "load_design", "presets"]
