<?xml version="1.0"?>
<!-- ../make_models.py writes the model and the icon. -->
<kart name="Brick" version="3" model-file="brick.spm" icon-file="brick.png" minimap-icon-file="brick.png"
      type="heavy" groups="Add-Ons" rgb="0.70 0.27 0.19">
  <sounds engine="large"/>
  <animations straight="0"/>
  <mass value="500"/>
</kart>
