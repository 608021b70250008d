extends Node2D


func _ready() -> void:
	for number in 5:
		var coin := ColorRect.new()
		coin.color = Color.GOLD
		coin.size = Vector2(12, 12)
		coin.position = Vector2(100 + 70 * number, 135 + randf_range(-4, 4))
		coin.add_to_group("coins")
		add_child(coin)


func _process(_delta: float) -> void:
	$Gold.text = "Gold: %d" % Bank.gold
