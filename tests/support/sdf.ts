/** Small pieces of SDFormat for tests. */

export const sdf = (body) => `<?xml version="1.0"?>\n<sdf version="1.8">${body}</sdf>`;
export const worldOf = (body) => sdf(`<world name="w">${body}</world>`);
export const collision = (geometry, pose = "0 0 0 0 0 0") =>
  `<collision name="c"><pose>${pose}</pose><geometry>${geometry}</geometry></collision>`;
export const boxAt = (center, size) => collision(`<box><size>${size}</size></box>`, `${center} 0 0 0`);
export const model = (name, collisions, more = "") =>
  `<model name="${name}">${more}<link name="l">${collisions}</link></model>`;
export const include = (uri, more = "") => `<include><uri>${uri}</uri>${more}</include>`;

/** The four sides of a closed square about the origin. */
export const sidesOf = (sideM) =>
  [-sideM / 2, sideM / 2].flatMap((atM) => [
    boxAt(`0 ${atM} 0.5`, `${sideM + 0.1} 0.1 1`),
    boxAt(`${atM} 0 0.5`, `0.1 ${sideM} 1`),
  ]);
