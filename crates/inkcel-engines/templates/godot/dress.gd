@tool
extends Node3D
## Gives the meshes below this node toon materials, and plays a clip. It suits any imported model.

## The material that takes the place of each of the model's own, by that one's name.
@export var materials: Dictionary = {}
## The clip that plays in a loop when the game runs, if any.
@export var clip := ""


func _ready() -> void:
	for instance: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		_dress(instance)
	if clip and not Engine.is_editor_hint():
		for player: AnimationPlayer in find_children("*", "AnimationPlayer", true, false):
			if player.has_animation(clip):
				player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
				player.play(clip)


func _dress(instance: MeshInstance3D) -> void:
	for surface in instance.get_surface_override_material_count():
		var own := instance.mesh.surface_get_material(surface)
		if own and materials.has(own.resource_name):
			instance.set_surface_override_material(surface, materials[own.resource_name])
			instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
