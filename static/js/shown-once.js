// This page answered a form. From now on, a reload or Back asks for it afresh, and sends nothing again.

history.replaceState(null, "", location.href);
