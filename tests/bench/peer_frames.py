"""Times a peer's frames of our triangles, for `deno task bench`: peer_frames.py PEER SCENES WIDTH HEIGHT SECONDS."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

Scene = dict[str, Any]
#: Draws from an eye, along a level heading.
Draw = Callable[[Any, Any], Any]

peer, width, height, duration_s = sys.argv[1], int(sys.argv[3]), int(sys.argv[4]), float(sys.argv[5])


def mujoco_renderer(scene: Scene) -> tuple[Draw, Draw]:
    """Colour alone, from one mesh for each colour, with one light and no shadow, texture or multisampling."""
    import mujoco

    spec = mujoco.MjSpec()
    spec.visual.quality.offsamples = 0
    spec.visual.quality.shadowsize = 0
    spec.visual.global_.offwidth, spec.visual.global_.offheight = width, height
    spec.visual.headlight.ambient = [0.5] * 3
    spec.visual.headlight.specular = [0] * 3
    vertices, triangles, colors = (numpy.array(scene[key]) for key in ("vertices", "triangles", "colors"))
    for color in numpy.unique(colors).tolist():
        used, faces = numpy.unique(triangles.reshape(-1, 3)[colors == color].ravel(), return_inverse=True)
        # A mesh must have four vertices.
        points = vertices.reshape(-1, 3)[numpy.resize(used, max(4, len(used)))]
        shell = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        spec.add_mesh(name=str(color), uservert=points.ravel(), userface=faces, inertia=shell, smoothnormal=True)
        rgba = [byte / 255 for byte in color.to_bytes(3, "little")] + [1]
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_MESH, meshname=str(color), rgba=rgba, contype=0, conaffinity=0
        )
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    gl = mujoco.GLContext(width, height)
    gl.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    # The scene is built once, and only its camera moves.
    drawn = mujoco.MjvScene(model, model.ngeom)
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, mujoco.MjvCamera(), mujoco.mjtCatBit.mjCAT_ALL, drawn)
    drawn.flags[:] = 0
    drawn.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = 1
    near_m, far_m = 0.02, 100
    cameras, light = list(drawn.camera), drawn.lights[0]
    for camera in cameras:
        camera.up, camera.frustum_near, camera.frustum_far = [0, 0, 1], near_m, far_m
        camera.frustum_top = near_m * math.tan(scene["fieldRad"] / 2) * height / width
        camera.frustum_bottom = -camera.frustum_top
    viewport = mujoco.MjrRect(0, 0, width, height)
    rgb = numpy.empty((height, width, 3), numpy.uint8)

    def draw(eye: Any, ahead: Any, _alive: Any = gl) -> Any:
        for camera in cameras:
            camera.pos, camera.forward = eye, ahead
        light.pos, light.dir = eye, ahead
        mujoco.mjr_render(viewport, drawn, context)
        mujoco.mjr_readPixels(rgb, None, viewport, context)
        return rgb

    def depth_m(eye: Any, ahead: Any) -> Any:
        draw(eye, ahead)
        depth = numpy.empty((height, width), numpy.float32)
        mujoco.mjr_readPixels(None, depth, viewport, context)
        return near_m / (1 - depth[::-1] * (1 - near_m / far_m))

    return draw, depth_m


def open3d_renderer(scene: Scene) -> tuple[Draw, Draw]:
    """Hits alone, with no colour."""
    import open3d

    caster = open3d.t.geometry.RaycastingScene(nthreads=1)
    vertices = numpy.array(scene["vertices"], numpy.float32).reshape(-1, 3)
    caster.add_triangles(vertices, numpy.array(scene["triangles"], numpy.uint32).reshape(-1, 3))
    field_deg = math.degrees(scene["fieldRad"])

    def draw(eye: Any, ahead: Any) -> Any:
        rays = caster.create_rays_pinhole(field_deg, eye + ahead, eye, [0, 0, -1], width, height)
        return caster.cast_rays(rays, nthreads=1)["t_hit"].numpy()

    return draw, draw


scenes = json.loads(Path(sys.argv[2]).read_text())
frame_times_s, depths_m = [], []
for scene in scenes:
    draw, depth_m = {"MuJoCo": mujoco_renderer, "Open3D": open3d_renderer}[peer](scene)
    views = [(numpy.array(eye), numpy.array([math.cos(yaw), math.sin(yaw), 0])) for *eye, yaw in scene["views"]]
    depths_m += [float(numpy.median(depth_m(*view))) for view in views]
    frames, start_s = 0, time.process_time()
    while time.process_time() - start_s < duration_s / len(scenes):
        for view in views:
            draw(*view)
        frames += len(views)
    frame_times_s.append((time.process_time() - start_s) / frames)
    del draw, depth_m
print(json.dumps({"timeS": sum(frame_times_s) / len(scenes), "depthsM": depths_m}))
