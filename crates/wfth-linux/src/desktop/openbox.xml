<?xml version="1.0" encoding="UTF-8"?>
<!-- No key bindings: each would take a key from the app, and be set up anew whenever the layout changes. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <desktops><number>1</number></desktops>
  <theme><animateIconify>no</animateIconify></theme>
</openbox_config>
