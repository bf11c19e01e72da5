// Cropping a photo on the phone, so that only a small square is sent. The browser turns it upright.
import { csrfToken } from "./forms.js";

// Enough for the closest crop, and light enough to drag.
const WORKING_PX = 1600;

const form = document.getElementById("photo");
if (form) setUp(form.elements.photo, document.getElementById("cropper"), document.getElementById("too-large"));

function reduced(image) {
  const scale = Math.min(1, WORKING_PX / Math.min(image.naturalWidth, image.naturalHeight));
  const size = { width: Math.round(image.naturalWidth * scale), height: Math.round(image.naturalHeight * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return canvas;
}

function submit() {
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  form.submit();
}

function setUp(input, cropper, tooLarge) {
  const [canvas, zoom, save] = ["canvas", "input", "button"].map((tag) => cropper.querySelector(tag));
  let photo, middle, finger;

  const side = () => Math.min(photo.width, photo.height) / zoom.valueAsNumber;

  function draw() {
    const half = side() / 2;
    middle = [photo.width, photo.height].map((length, axis) => Math.min(Math.max(middle[axis], half), length - half));
    const pen = canvas.getContext("2d");
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(photo, middle[0] - half, middle[1] - half, side(), side(), 0, 0, canvas.width, canvas.height);
  }

  input.addEventListener("change", () => {
    const [file] = input.files;
    cropper.hidden = tooLarge.hidden = true;
    if (!file) return;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    image.onload = () => {
      photo = reduced(image);
      URL.revokeObjectURL(image.src);
      [middle, zoom.value, cropper.hidden] = [[photo.width / 2, photo.height / 2], 1, false];
      draw();
      save.scrollIntoView({ block: "nearest" });
    };
    // Only Safari shows an iPhone's HEIC. The server reads it too, and takes its middle, or says what is wrong.
    image.onerror = () => {
      tooLarge.hidden = file.size <= Number(tooLarge.dataset.mostBytes);
      if (tooLarge.hidden) submit();
    };
  });

  canvas.addEventListener("pointerdown", (event) => {
    finger = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons || event.pointerId !== finger?.pointerId) return;
    const scale = side() / canvas.clientWidth;
    middle = [
      middle[0] - (event.clientX - finger.clientX) * scale,
      middle[1] - (event.clientY - finger.clientY) * scale,
    ];
    finger = event;
    draw();
  });
  zoom.addEventListener("input", draw);

  save.addEventListener("click", () => {
    const send = (blob) => {
      const files = new DataTransfer();
      files.items.add(new File([blob], "photo.jpg", { type: blob.type }));
      input.files = files.files;
      submit();
    };
    canvas.toBlob(send, "image/jpeg", 0.92);
  });
}
