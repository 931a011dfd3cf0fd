// Sends a file to the server as it is. Dash's own upload would read all of it into base 64 first,
// however large, and shows no progress.
window.sgenReceiveFiles = (id) => {
  const zone = document.getElementById(id);
  const status = document.getElementById("analyze-status");
  const input = zone.appendChild(Object.assign(document.createElement("input"), { type: "file" }));
  let sending;
  let opened = "";

  // A file that cannot be read leaves the last series open.
  function finish(file, reply) {
    if (reply.error) {
      const props = { role: "alert", children: `Could not read ${file.name}: ${reply.error}` };
      dash_clientside.set_props("analyze-alerts", { children: { namespace: "dash_html_components", type: "P", props } });
    } else {
      opened = file.name;
      dash_clientside.set_props("analyze-upload", { data: { ...reply, file: file.name } });
    }
    status.textContent = opened;
    zone.setAttribute("aria-busy", "false");
  }

  function send(file) {
    if (!file) return;
    sending?.abort();
    if (file.size > zone.dataset.limit) {
      return finish(file, { error: `it is larger than the limit of ${zone.dataset.limit >> 20} MB` });
    }
    const request = (sending = new XMLHttpRequest());
    zone.setAttribute("aria-busy", "true");
    request.upload.onprogress = ({ loaded, total }) => {
      status.textContent = `Sending… ${Math.round((100 * loaded) / total)}%`;
    };
    request.upload.onload = () => (status.textContent = `Reading ${file.name}…`);
    request.onload = request.onerror = () => {
      if (request.response?.waiting) return setTimeout(() => request === sending && send(file), 1000);
      finish(file, request.response ?? { error: "the server did not take it" });
    };
    request.open("POST", "api/upload");
    request.responseType = "json";
    request.send(file);
  }

  input.addEventListener("change", () => {
    send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  });
};
