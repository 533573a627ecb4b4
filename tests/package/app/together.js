// What a user's code does in a federation, wherever it runs: take part with a table and a budget, and give the outcome.

export const TASK = {
  title: 'Sides',
  data: {
    kind: 'table',
    target: 'side',
    columns: [
      { name: 'x', type: 'number', range: [0, 100] },
      { name: 'side', type: 'category', levels: ['left', 'right'] },
    ],
  },
  rounds: 1,
  quorum: 1,
  secure: false,
  privacy: { epsilon: 8, delta: 1e-5 },
};

export async function takePart({ openInvitation }, { openBudget }, link) {
  const rows = Array.from({ length: 100 }, (_, x) => `${x},${x < 50 ? 'left' : 'right'}`);
  const budget = await openBudget('sides', TASK.privacy);
  const invitation = await openInvitation(link);
  const data = await invitation.prepare(new Blob([['x,side', ...rows].join('\n')]), { budget });
  const participation = await invitation.join(data, { alone: false, model: { backend: 'wasm' } });
  await participation.finished;
  const { phase, updates } = participation.status;
  return { phase, updates, hasSpent: (await budget.spent()) > 0 };
}
