extends Node3D


func _ready() -> void:
	# The Compatibility renderer draws each light that has shadows by itself and adds the pictures, which washes out the
	# bands. Without shadows it gives the shader all of them together.
	var lights := find_children("*", "Light3D")
	if lights.size() > 1 and RenderingServer.get_current_rendering_method() == "gl_compatibility":
		for light: Light3D in lights:
			light.shadow_enabled = false
