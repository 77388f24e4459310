<tileset name="land" tilecount="9"><tile id="0" type="meadow"><properties><property name="top" value="2"/></properties></tile></tileset>
