extends SceneTree
## Saves a picture of the main scene of each export that has been dropped into this project.


func _initialize() -> void:
	for folder in DirAccess.get_directories_at("res://"):
		if FileAccess.file_exists("res://%s/main.tscn" % folder):
			print("Drawing ", folder)
			var scene: Node = load("res://%s/main.tscn" % folder).instantiate()
			root.add_child(scene)
			for frame in 3:
				await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png("res://%s.%s.png" % [folder, RenderingServer.get_current_rendering_method()])
			scene.free()
	quit()
